package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.lab.http.Tls;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a JVM and a launcher would provide, and the native executable has to bring with it. */
class ExecutableIT extends Scene {
    @Quick
    @Test
    void theVersionTheHelpAndTheShellsCompletionArePrinted() {
        Launch launch = Launch.withoutCloud();

        assertThat(launch.run("--version").check()).matches("rolecall \\d+\\.\\d+\\.\\d+\n");
        assertThat(launch.run("--help").check()).contains("Exit codes:");
        assertThat(launch.run("plan", "--help").check()).contains("--exit-code");
        assertThat(launch.run("completion").check()).contains("complete -F");
        assertThat(launch.run("plna").err()).contains("Did you mean plan?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Dkey=value", "-Xmx=1", "-XX:Flag=on", "größe=groß"})
    void anArgumentStaysTextThoughItLooksLikeAnOptionOfTheRuntimeOrIsNotAscii(String tag) {
        String[] parts = tag.split("=", 2);
        String rules =
                "version: 1\nrules: [{name: a, when: {tags: {'%s': '%s'}}, roles: seen}]".formatted(parts[0], parts[1]);

        assertThat(Launch.withoutCloud()
                        .rules(Scratch.file("régles.yaml", rules))
                        .run("plan", "--tag", tag)
                        .check())
                .contains("+ label " + ROLE + "seen=");
    }

    @NativeOnly
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-XX:ArchiveRelocationMode=1",
                "-XX:ActiveProcessorCount=2",
                "-XX:-UsePerfData",
                "-Xms128m",
                "-Xmx0m"
            })
    void anOptionThatTheExecutableDoesNotTakeIsNamedAndTheOthersApply(String option) {
        Shell.Result result = Launch.withoutCloud()
                .javaOptions(option + " -Xmn1m -XX:+PrintGC")
                .run("check");

        assertThat(result.check()).contains("ok");
        assertThat(result.err())
                .containsOnlyOnce("ignoring")
                .contains("ignoring \"" + option + "\" in ROLECALL_JAVA_OPTS", "GC");
    }

    @Test
    void aHeapThatIsSmallerThanTheUsualYoungGenerationWillDo() {
        assertThat(Launch.withoutCloud().javaOptions("-Xmx24m").run("check").check())
                .contains("ok");
    }

    @NativeOnly
    @Test
    void theExecutableNeedsNoLibraryButTheCLibraryAndZlib() {
        assertThat(Shell.output(
                                "ldd",
                                Project.distribution().resolve("bin/rolecall").toString())
                        .lines())
                .allMatch(line -> line.matches(".*(linux-vdso|ld-linux|lib(c|m|z|dl|rt|pthread)\\.so).*"));
    }

    /**
     * The server shows a public authority's own certificate. A client that trusts it gets as far as finding that it is not for this
     * address, and one that does not stops sooner.
     */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thePublicAuthoritiesAreTrustedAlsoBesideAddedOnes(boolean added) throws GeneralSecurityException {
        FakeServer api = own(new FakeServer(Optional.of(Tls.showing(publicAuthority("CN=Amazon Root CA 1")))) {
            @Override
            protected Reply answer(Call call) {
                return Reply.html(500);
            }
        });
        Launch launch = Launch.on(aws)
                .rules("version: 1\naws: {tags: api}\n" + ROLE_RULE)
                .env("AWS_ENDPOINT_URL_EC2", api.uri().toString());
        if (added) {
            launch.env("SSL_CERT_FILE", Tls.certificate().toString());
        }

        assertThat(launch.run("facts").out()).contains("TLS failed: No subject alternative names");
        assertThat(launch.javaOptions(Tls.trustOptions()).run("facts").out())
                .contains("TLS failed: unable to find valid");
    }

    private static X509Certificate publicAuthority(String name) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init((KeyStore) null);
        return Stream.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers())
                .filter(each -> each.getSubjectX500Principal().getName().startsWith(name + ","))
                .findFirst()
                .orElseThrow();
    }
}
