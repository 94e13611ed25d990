package io.rolecall.lab.cluster;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.http.Tls;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A plain client for the apiserver, which shares no Kubernetes code with the agent that it checks. */
public final class Kube {
    public static final String NODES = "/api/v1/nodes";

    /** A status, and the body that came with it. */
    public record Response(int status, JsonNode body) {

        public JsonNode check() {
            if (status >= 300) {
                throw new IllegalStateException("the apiserver answered " + status + ": " + body);
            }
            return body;
        }
    }

    private final Access access;
    private final String token;
    private final HttpClient http;
    private final Path kubeconfig;

    public Kube(Access access) {
        this.access = access;
        token = access.token();
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(Tls.trusting(access.certificate()))
                .build();
        kubeconfig = access.kubeconfig();
    }

    public Access access() {
        return access;
    }

    public Path kubeconfig() {
        return kubeconfig;
    }

    public Response send(String method, String path, String body) {
        String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
        HttpRequest request = request(path)
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = Unchecked.get(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
        return new Response(
                response.statusCode(), Json.parseObject(response.body()).orElseGet(Json::object));
    }

    /** The lines of a watch, which is open by the time that this returns. The caller closes it. */
    public Stream<String> watch(String pathAndQuery) {
        return Unchecked.get(() -> http.send(request(pathAndQuery).build(), HttpResponse.BodyHandlers.ofLines()))
                .body();
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(access.server() + path))
                .header("Authorization", "Bearer " + token)
                .header("User-Agent", "lab-operator");
    }

    public JsonNode get(String path) {
        return send("GET", path, "").check();
    }

    /** An answer as it came, for one that is beyond the limits of the usual parser. */
    public String text(String path) {
        return Unchecked.get(() -> http.send(request(path).build(), HttpResponse.BodyHandlers.ofString()))
                .body();
    }

    /** Waits until a change of RBAC is in force. {@code resource} is such as {@code nodes} or {@code daemonsets.apps}. */
    public void awaitAccess(boolean allowed, String user, String group, String verb, String resource) {
        String[] parts = (resource + ".").split("\\.", -1);
        String review = """
                {"spec": {"user": "%s", "groups": ["%s"], "resourceAttributes": {"verb": "%s", "resource": "%s", "group": "%s"}}}
                """.formatted(user, group, verb, parts[0], parts[1]);
        Await.until(
                user + (allowed ? " may " : " may not ") + verb + " " + resource,
                () -> create("/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
                                .at("/status/allowed")
                                .asBoolean()
                        == allowed);
    }

    public JsonNode create(String path, String body) {
        return send("POST", path, body).check();
    }

    public void delete(String path) {
        send("DELETE", path, "").check();
    }

    public Shell.Result kubectl(String... arguments) {
        return Shell.run(kubectlCommand(arguments));
    }

    public List<String> kubectlCommand(String... arguments) {
        return Shell.concat(
                List.of(
                        Project.tool("kubectl"),
                        "--kubeconfig=" + kubeconfig,
                        "--cache-dir=" + kubeconfig.resolveSibling("cache")),
                arguments);
    }

    public Shell.Result helm(String... arguments) {
        return Shell.run(Shell.concat(List.of(Project.tool("helm"), "--kubeconfig=" + kubeconfig), arguments));
    }

    public void apply(String yaml) {
        kubectl(
                        "apply",
                        "--validate=false",
                        "-f",
                        Scratch.file("objects.yaml", yaml).toString())
                .check();
    }

    /** Adds a kind of object that takes any fields, as another project's operator would. */
    public void define(String group, String kind, String plural, String scope) {
        apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %3$s.%1$s}
                spec:
                  group: %1$s
                  scope: %4$s
                  names: {kind: %2$s, plural: %3$s}
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
                """.formatted(group, kind, plural, scope));
        Await.until(
                kind + " is served",
                () -> send("GET", "/apis/" + group + "/v1", "")
                        .body()
                        .toString()
                        .contains(plural));
    }
}
