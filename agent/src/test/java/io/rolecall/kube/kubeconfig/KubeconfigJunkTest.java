package io.rolecall.kube.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Junk;
import io.rolecall.json.Json;
import io.rolecall.kube.client.Credential;
import io.rolecall.kube.client.CredentialException;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.node.ObjectNode;

/** Whatever is in a kubeconfig or comes from its plugin, it is read, or refused without quoting a secret. Nothing is dialled. */
class KubeconfigJunkTest {
    private static final Environment NO_VARIABLES = Environment.of(Map.of());
    private static final String KUBECONFIG = """
            {"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u", "namespace": "n"}}],
             "clusters": [{"name": "c", "cluster": {"server": "https://127.0.0.1:1/p", "tls-server-name": "api.example.com",
               "proxy-url": "http://u:SECRET@127.0.0.1:2", "insecure-skip-tls-verify": true}}],
             "users": [{"name": "u", "user": {"token": "SECRET", "as": "a", "as-groups": ["g"], "as-user-extra": {"k": ["v"]}}}]}
            """;
    private static final String CREDENTIAL = """
            {"kind": "ExecCredential", "apiVersion": "client.authentication.k8s.io/v1",
             "status": {"token": "SECRET", "expirationTimestamp": "2099-01-01T00:00:00Z"}}
            """;

    @Provide
    Arbitrary<String> kubeconfigs() {
        return Junk.damagedJson(KUBECONFIG);
    }

    @Provide
    Arbitrary<String> credentials() {
        return Junk.damagedJson(CREDENTIAL);
    }

    @Property(seed = Junk.SEED, tries = 1500)
    void aKubeconfig(@ForAll("kubeconfigs") String text) throws IOException {
        try {
            Kubeconfig kubeconfig = new Kubeconfig(List.of(Junk.file(text)), Optional.empty());
            kubeconfig.endpoint(NO_VARIABLES);
            kubeconfig.trust();
            assertSendable(kubeconfig.credentials(NO_VARIABLES).current());
        } catch (UsageException | CredentialException e) {
            assertThat(e.getMessage()).matches("kubeconfig \\P{Cc}{20,}").doesNotContain("SECRET");
        }
    }

    @Property(seed = Junk.SEED, tries = 400)
    void aPluginsOutput(@ForAll("credentials") String text) throws IOException {
        ObjectNode exec = Json.object()
                .put("command", "cat")
                .put("apiVersion", "client.authentication.k8s.io/v1")
                .put("interactiveMode", "Never");
        exec.putArray("args").add(Junk.file(text).toString());
        KubeconfigEntry entry = new KubeconfigEntry(exec, Path.of("config"), "exec");
        ExecPlugin plugin = new ExecPlugin(entry, entry, NO_VARIABLES);
        try {
            assertSendable(plugin.current());
            // The second call looks at the expiry.
            assertSendable(plugin.current());
        } catch (CredentialException e) {
            assertThat(e.getMessage()).contains("cat").doesNotContain("SECRET");
        }
    }

    private static void assertSendable(Credential credential) {
        assertThat(credential.headers())
                .allMatch(header -> header.getKey().matches("[!-~]+") && Credential.fitsInHeader(header.getValue()));
    }
}
