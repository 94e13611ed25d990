package io.rolecall.kube.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ClientCertificate;
import io.rolecall.kube.client.Credential;
import io.rolecall.kube.client.CredentialException;
import io.rolecall.kube.client.PemSource;
import io.rolecall.process.Environment;
import io.rolecall.process.StandardStreams;
import io.rolecall.process.UsageException;
import io.rolecall.time.Durations;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kubeconfig's credential plugin, run as kubectl runs it: its standard output is the credential, its standard error goes
 * to the user, and if it fails no request is sent.
 */
final class ExecPlugin implements Credential.Source {
    private static final int MAX_OUTPUT_BYTES = 1024 * 1024;
    private static final List<String> API_VERSIONS =
            List.of("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1");
    private static final String CLUSTER_EXTENSION = "client.authentication.k8s.io/exec";

    /** Long enough for someone to sign in with a browser. */
    private static final Duration STANDARD_TIME_LIMIT = Duration.ofMinutes(3);

    private static final String TIME_LIMIT_VARIABLE = "ROLECALL_EXEC_TIMEOUT";
    private static final Duration RENEW_EARLY = Duration.ofSeconds(10);

    private final KubeconfigEntry exec;
    private final KubeconfigEntry cluster;
    private final String command;
    private final String apiVersion;
    private final String interactiveMode;
    private final Duration timeLimit;
    private @Nullable Credential issued;
    private Instant expiry = Instant.MAX;

    ExecPlugin(KubeconfigEntry exec, KubeconfigEntry cluster, Environment environment) {
        this.exec = exec;
        this.cluster = cluster;
        String named = exec.text("command").orElseThrow(() -> exec.invalid("command", "is missing"));
        command = named.contains("/") ? exec.path("command").orElseThrow().toString() : named;
        apiVersion = exec.text("apiVersion")
                .filter(API_VERSIONS::contains)
                .orElseThrow(() -> exec.invalid("apiVersion", "must be " + String.join(" or ", API_VERSIONS)));
        interactiveMode = exec.text("interactiveMode").orElse("IfAvailable");
        if (!List.of("Never", "IfAvailable", "Always").contains(interactiveMode)) {
            throw exec.invalid("interactiveMode", "must be Never, IfAvailable or Always");
        }
        timeLimit = environment
                .get(TIME_LIMIT_VARIABLE)
                .map(text -> Durations.parse(text)
                        .orElseThrow(() -> new UsageException(TIME_LIMIT_VARIABLE + " is " + Text.quote(text)
                                + "; give a duration such as 90s or 5m")))
                .orElse(STANDARD_TIME_LIMIT);
    }

    @Override
    public synchronized Credential current() throws CredentialException {
        if (issued == null || InstantSource.system().instant().isAfter(expiry.minus(RENEW_EARLY))) {
            JsonNode status = status(run());
            issued = credential(status);
            expiry = Json.time(status, "expirationTimestamp").orElse(Instant.MAX);
        }
        return issued;
    }

    @Override
    public synchronized void rejected() {
        issued = null;
    }

    private String run() throws CredentialException {
        boolean interactive = !interactiveMode.equals("Never") && StandardStreams.isTerminal(StandardStreams.INPUT);
        if (interactiveMode.equals("Always") && !interactive) {
            throw new CredentialException(
                    exec.describe("interactiveMode") + " is Always, but standard input is no terminal");
        }
        Process process = start(interactive);
        try {
            FutureTask<byte[]> output = new FutureTask<>(() -> {
                byte[] bytes = process.getInputStream().readNBytes(MAX_OUTPUT_BYTES);
                process.waitFor();
                return bytes;
            });
            Thread.ofPlatform().name("exec-plugin").daemon().start(output);
            String text = new String(output.get(timeLimit.toMillis(), TimeUnit.MILLISECONDS), UTF_8);
            if (process.exitValue() != 0) {
                throw failure("ended with exit status " + process.exitValue());
            }
            return text;
        } catch (ExecutionException | TimeoutException e) {
            throw failure("gave no credential within " + timeLimit.toSeconds() + " s; " + TIME_LIMIT_VARIABLE
                    + " allows it longer");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private Process start(boolean interactive) throws CredentialException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        exec.items("args").forEach(argument -> builder.command().add(argument.stringValue("")));
        exec.items("env").forEach(each -> builder.environment().put(Json.text(each, "name"), Json.text(each, "value")));
        builder.environment().put("KUBERNETES_EXEC_INFO", Json.write(execInfo(interactive)));
        try {
            Process process = (interactive ? builder.redirectInput(ProcessBuilder.Redirect.INHERIT) : builder).start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            throw failure("cannot be started; "
                    + exec.text("installHint").map(String::strip).orElse("check that it is installed and on the PATH"));
        }
    }

    private ObjectNode execInfo(boolean interactive) throws CredentialException {
        ObjectNode info = Json.object().put("kind", "ExecCredential").put("apiVersion", apiVersion);
        ObjectNode spec = info.putObject("spec").put("interactive", interactive);
        if (exec.isTrue("provideClusterInfo")) {
            ObjectNode about = spec.putObject("cluster");
            List.of("server", "tls-server-name", "proxy-url")
                    .forEach(field -> cluster.text(field).ifPresent(value -> about.put(field, value)));
            Stream.of("insecure-skip-tls-verify", "disable-compression")
                    .filter(cluster::isTrue)
                    .forEach(field -> about.put(field, true));
            PemSource authorities = cluster.pem("certificate-authority").orElse(null);
            if (authorities != null) {
                about.put(
                        "certificate-authority-data",
                        Base64.getEncoder()
                                .encodeToString(authorities.read().text().getBytes(UTF_8)));
            }
            about.set(
                    "config",
                    cluster.items("extensions").stream()
                            .filter(extension -> Json.text(extension, "name").equals(CLUSTER_EXTENSION))
                            .map(extension -> extension.path("extension"))
                            .findFirst()
                            .orElse(about.nullNode()));
        }
        return info;
    }

    /** No message quotes the output, which may hold a token. */
    private JsonNode status(String output) throws CredentialException {
        JsonNode reply = Json.parseObject(output)
                .filter(object -> Json.text(object, "kind").equals("ExecCredential"))
                .orElseThrow(() -> failure("printed something other than an ExecCredential in JSON"));
        if (!Json.text(reply, "apiVersion").equals(apiVersion)) {
            throw failure("printed another apiVersion than " + apiVersion + "; make the kubeconfig's agree with it");
        }
        return reply.path("status");
    }

    private Credential credential(JsonNode status) throws CredentialException {
        String token = Json.text(status, "token");
        String certificate = Json.text(status, "clientCertificateData");
        if (token.isEmpty() && certificate.isEmpty()) {
            throw failure("printed neither a token nor a certificate");
        }
        String origin = "what the exec plugin " + command + " printed as ";
        Optional<ClientCertificate> pair = certificate.isEmpty()
                ? Optional.empty()
                : Optional.of(new ClientCertificate(
                        new PemSource.Inline(origin + "clientCertificateData", certificate),
                        new PemSource.Inline(origin + "clientKeyData", Json.text(status, "clientKeyData"))));
        return new Credential(List.of(), pair).withToken(token, origin + "token");
    }

    private CredentialException failure(String what) {
        return new CredentialException("the kubeconfig's exec plugin " + command + " " + what);
    }
}
