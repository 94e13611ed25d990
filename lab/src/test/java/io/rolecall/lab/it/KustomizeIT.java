package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever kustomize does to the service account's name, it is confined or it has no rights. */
class KustomizeIT extends Scene {
    private final String namespace = unique("platform");

    /** The manifests of an overlay on this resource. Its prefix keeps its policies apart from other tests'. */
    private String overlay(Path resource, String more) {
        Path directory = Scratch.directory("overlay");
        Scratch.write(
                directory.resolve("kustomization.yaml"),
                """
                resources: [%s]
                namespace: %s
                namePrefix: %2$s-
                """.formatted(directory.relativize(resource), namespace) + more);
        admin().kubectl("create", "namespace", namespace).check();
        return admin().kubectl("kustomize", "--load-restrictor=LoadRestrictionsNone", directory.toString())
                .check();
    }

    private static Kube.Response addRole(Kube client, LabNode target) {
        return client.send("PATCH", target.path(), "{\"metadata\": {\"labels\": {\"" + ROLE + "mine\": \"\"}}}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "patches: [{target: {kind: ServiceAccount}, options: {allowNameChange: true}, patch: '{apiVersion: v1, kind: ServiceAccount, metadata: {name: labeller}}'}]"
            })
    void theBaseStaysConfinedAndKeepsItsEventsWhereverItIsMoved(String more) {
        String manifests = overlay(Project.path("manifests/kustomize/base"), more);
        release = own(new Release(release.cluster(), namespace, manifests)).install();
        LabNode other = new LabNode(admin(), unique("other")).register();
        node.register();
        Kube token = new Kube(release.agentOn(node.name()));
        String event = """
                {"metadata": {"generateName": "e"}, "involvedObject": {"kind": "Node", "name": "%s", "namespace": "%s"}}
                """.formatted(node.name(), namespace);

        RunningAgent agent = start(launch()).awaitReady();

        agent.await("the write has its Event", () -> !node.changeEvents().isEmpty());
        assertThat(manifests).doesNotContain("kind: Namespace");
        assertThat(Json.text(addRole(token, other).body(), "message")).contains("only the Node that its pod runs on");
        // Its policy is another object than the one for Nodes, and may come into force a moment later.
        Await.until(
                "an Event in another namespace is refused",
                () -> token.send("POST", "/api/v1/namespaces/" + namespace + "/events", event)
                                .status()
                        == 403);
    }

    @Test
    void theBaseDoesNotConfineAnAdministratorsServiceAccount() {
        own(new Release(release.cluster(), namespace, overlay(Project.path("manifests/kustomize/base"), "")))
                .install();
        admin().kubectl(
                        "create",
                        "clusterrolebinding",
                        namespace,
                        "--clusterrole=cluster-admin",
                        "--serviceaccount=" + namespace + ":deployer")
                .check();
        node.register();

        String deployer = "system:serviceaccount:" + namespace + ":deployer";
        admin().awaitAccess(true, deployer, "system:serviceaccounts", "patch", "nodes");

        assertThat(admin().kubectl("--as=" + deployer, "cordon", node.name()).check())
                .contains("cordoned");
    }

    @Test
    void aMovedControllerServesEveryNodeWithinThePermit() {
        Path rendered = Scratch.file(
                "rendered.yaml",
                Chart.template(
                                "--namespace",
                                unique("from"),
                                "--set=mode=controller,movable=true,namespace.create=false")
                        .check());
        Kube token = new Kube(own(new Release(
                        release.cluster(),
                        namespace,
                        overlay(
                                rendered,
                                "configurations: [" + Project.path("manifests/kustomize/base/names.yaml") + "]")))
                .install()
                .unbound());
        node.register();

        assertThat(addRole(token, node).status()).isEqualTo(200);
        assertThat(token.send("PATCH", node.path(), "{\"metadata\": {\"labels\": {\"a\": \"\"}}}")
                        .status())
                .isEqualTo(403);
    }

    @Test
    void anAccountThatIsMovedOutOfThePlainManifestsPolicyHasNoRights() {

        String manifests = overlay(Project.path("manifests/rolecall.yaml"), "");
        admin().apply(manifests);
        node.register();
        // The apiserver loads bindings in order, so once a later release's are in force, these are too.
        useOwnRelease(QUICK + ROLE_RULE);
        Kube token = new Kube(
                own(new Release(release.cluster(), namespace, manifests)).agentOn(node.name()));

        assertThat(Json.text(addRole(token, node).body(), "message")).contains("cannot patch resource");
        assertThat(token.send("GET", node.path(), "").status()).isEqualTo(403);
    }
}
