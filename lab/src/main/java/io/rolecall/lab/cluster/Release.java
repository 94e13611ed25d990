package io.rolecall.lab.cluster;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The chart's objects in one namespace. Releases with different rules can share a cluster. */
public record Release(ControlPlane cluster, String namespace, String manifests) implements AutoCloseable {

    /** {@code manifests/rolecall.yaml}, as a user would apply it. */
    public static Release standard(ControlPlane cluster) {
        return new Release(cluster, "rolecall", Scratch.read(Project.path("manifests/rolecall.yaml"))).install();
    }

    public static Release withRules(ControlPlane cluster, String namespace, Path rules) {
        return fromChart(cluster, namespace, Project.path("manifests/chart"), "--set-file=configFile=" + rules);
    }

    public static Release ofController(ControlPlane cluster, String namespace, String rules, String... flags) {
        List<String> all = Shell.concat(
                List.of("--set=mode=controller", "--set-file=configFile=" + Scratch.file("rules.yaml", rules)), flags);
        return fromChart(cluster, namespace, Project.path("manifests/chart"), all.toArray(String[]::new));
    }

    public static Release fromChart(ControlPlane cluster, String namespace, Path chart, String... flags) {
        List<String> template =
                List.of(Project.tool("helm"), "template", "rolecall", chart.toString(), "--namespace", namespace);
        return new Release(
                        cluster,
                        namespace,
                        Shell.run(Shell.concat(template, flags)).check())
                .install();
    }

    /** Applies the manifests, and returns once RBAC and the policy, which each take a moment, are in force. */
    public Release install() {
        Kube admin = cluster.admin();
        admin.apply(manifests);
        LabNode probe = new LabNode(admin, "policy-probe-" + namespace).register();
        Kube agent = new Kube(cluster.as(token("")));
        Await.until(
                "the policy is in force",
                () -> Json.text(
                                agent.send(
                                                "PATCH",
                                                probe.path() + "?dryRun=All",
                                                "{\"metadata\": {\"finalizers\": [\"example.com/a\"]}}")
                                        .body(),
                                "message")
                        .contains("ValidatingAdmissionPolicy"));
        admin.delete(probe.path());
        return this;
    }

    /** The credentials of an agent's pod on this node. The pod exists but need not run. */
    public Access agentOn(String node) {
        return cluster.as(boundToken(node));
    }

    /** Makes a new pod on the node, and gives its token. */
    public String boundToken(String node) {
        JsonNode pod = cluster.admin().create(pods(), """
                {"metadata": {"generateName": "rolecall-", "labels": {"app.kubernetes.io/name": "rolecall", "node": "%s"}},
                 "spec": {"nodeName": "%s", "serviceAccountName": "%s", "containers": [{"name": "rolecall", "image": "rolecall"}]}}
                """.formatted(node, node, account()));
        return token(", \"boundObjectRef\": {\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"name\": "
                + pod.at("/metadata/name") + "}");
    }

    /** A token of the service account that names no node. */
    public Access unbound() {
        return cluster.as(token(""));
    }

    public String pods() {
        return "/api/v1/namespaces/" + namespace + "/pods";
    }

    /** Uninstalls it, since the apiserver checks every write of a Node against each policy that is left. */
    @Override
    public void close() {
        cluster.admin().delete(pods() + "?gracePeriodSeconds=0");
        cluster.admin()
                .kubectl(
                        "delete",
                        "--ignore-not-found",
                        "--wait=false",
                        "-f",
                        Scratch.file("objects.yaml", manifests).toString())
                .check();
    }

    /** The service account that the pods get. */
    private String account() {
        return Pattern.compile("serviceAccountName: \"?([\\w.-]+)")
                .matcher(manifests)
                .results()
                .map(match -> match.group(1))
                .findFirst()
                .orElse("rolecall");
    }

    private String token(String moreSpec) {
        return cluster.admin()
                .create(
                        "/api/v1/namespaces/" + namespace + "/serviceaccounts/" + account() + "/token",
                        "{\"spec\": {\"expirationSeconds\": 14400" + moreSpec + "}}")
                .at("/status/token")
                .asString();
    }
}
