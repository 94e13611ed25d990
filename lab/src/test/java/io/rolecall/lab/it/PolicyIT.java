package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.config.RulesFile;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.lab.Await;
import io.rolecall.lab.Project;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** One table for the agent's {@link Permit} and the apiserver's policy, which must agree. */
class PolicyIT extends Scene {
    private static final Path RULES = Project.path("lab/src/test/resources/permit-rules.yaml");
    private static Release shared;

    @BeforeEach
    void useTheTablesPermit() {
        release = releaseOn(release.cluster());
    }

    private static synchronized Release releaseOn(ControlPlane cluster) {
        if (shared == null) {
            shared = Release.withRules(cluster, "permit", RULES);
        }
        return shared;
    }

    @AfterAll
    static synchronized void uninstall() {
        shared.close();
        shared = null;
    }

    private static String expand(String text) {
        return text.replace("ROLE/", ROLE).replace("GATE", LabNode.GATE);
    }

    @Quick
    @ParameterizedTest(name = "{0}: {3} on {1} with {2}")
    @CsvFileSource(resources = "/permit-table.csv", delimiter = '|', quoteCharacter = '`')
    void thePermitAndThePolicyAgreeWithTheTable(String verdict, String kind, String has, String change) {
        String existing = expand(has == null ? "unrelated=x" : has);
        String[] pair = existing.split("=", 2);
        node = new LabNode(admin(), unique(kind));
        node.register(
                "",
                existing.contains(":") ? Map.of() : Map.of(pair[0], pair[1]),
                existing.contains(":") ? new String[] {existing} : new String[0]);
        node.annotate("example.com/theirs", "x");
        NodeDocument document = new NodeDocument(node.get());
        String argument = expand(change.substring(change.indexOf(' ') + 1));
        String patch = argument;

        if (!change.startsWith("patch")) {
            Change parsed = parse(change.startsWith("taint"), argument, document.state());
            RuleSet rules = RulesFile.load(RULES).rules();
            assertThat(rules.permit()
                            .refusal(parsed.key(), parsed.after(), document.state(), rules.gate())
                            .isEmpty())
                    .as("Permit allows it")
                    .isEqualTo(verdict.equals("allowed"));
            patch = NodePatch.of(document, List.of(parsed)).json();
        }
        Kube.Response response = new Kube(release.agentOn(node.name())).send("PATCH", node.path(), patch);

        if (verdict.equals("allowed")) {
            assertThat(response.status()).as("%s", response.body()).isEqualTo(200);
        } else {
            assertRefusedByThePolicy(response);
        }
    }

    private static Change parse(boolean taint, String text, NodeState node) {
        boolean removal = text.endsWith("-");
        String bare = removal ? text.substring(0, text.length() - 1) : text;
        JsonNode parts = LabNode.taint(taint ? bare : bare + ":");
        Key key = taint
                ? new Key.Taint(
                        Json.text(parts, "key"),
                        Effect.of(Json.text(parts, "effect")).orElseThrow())
                : new Key.Label(Json.text(parts, "key"));
        return new Change(key, node.get(key), removal ? null : Json.text(parts, "value"), "", "");
    }

    private static void assertRefusedByThePolicy(Kube.Response response) {
        assertThat(response.status()).as("%s", response.body()).isEqualTo(403);
        assertThat(Json.text(response.body(), "message"))
                .contains("ValidatingAdmissionPolicy")
                .doesNotContain("resulted in error");
    }

    @Test
    void onlyTheTokenOfANodesOwnPodMayChangeItOrSendEventsAboutIt() {
        node.register();
        String label = "{\"metadata\": {\"labels\": {\"" + ROLE + "worker\": \"\"}}}";
        String event = "{\"metadata\": {\"generateName\": \"e\"}, \"involvedObject\": {\"kind\": \"Node\", \"name\": \""
                + node.name() + "\"}}";
        String events = "/api/v1/namespaces/default/events";

        for (Access stranger : List.of(release.agentOn(unique("another")), release.unbound())) {
            assertRefusedByThePolicy(new Kube(stranger).send("PATCH", node.path(), label));
            assertRefusedByThePolicy(new Kube(stranger).send("POST", events, event));
        }
        Kube own = new Kube(release.agentOn(node.name()));
        assertThat(own.send("PATCH", node.path(), label).status()).isEqualTo(200);
        assertThat(own.send("POST", events, event).status()).isEqualTo(201);
    }

    @ParameterizedTest
    @CsvSource({
        "DELETE, NODE",
        "PUT, NODE",
        "PATCH, NODE/status",
        "GET, NODE/proxy",
        "POST, /api/v1/nodes",
        "GET, /api/v1/pods",
        "GET, /api/v1/secrets",
        "GET, /api/v1/namespaces/default/events",
        "POST, /api/v1/namespaces/kube-system/events"
    })
    void rbacAllowsNothingElse(String method, String path) {
        node.register();

        assertThat(new Kube(release.agentOn(node.name()))
                        .send(method, path.replace("NODE", node.path()), "")
                        .status())
                .isEqualTo(403);
    }

    @ParameterizedTest(name = "{0}: {2} with the list {1}")
    @CsvSource(delimiter = '|', textBlock = """
            allowed | other                  | {"metadata": {"labels": {"other": null}}}
            refused | ''                     | {"metadata": {"labels": {"other": null}}}
            refused | other                  | {"metadata": {"labels": {"other": "altered"}}}
            refused | absent                 | {"metadata": {"labels": {"absent": "added"}}}
            refused | other:NoSchedule       | {"metadata": {"labels": {"other": null}}}
            refused | ''                     | {"metadata": {"labels": {"other": null}, "annotations": {"rolecall.io/owned": "other"}}}
            allowed | theirs:NoExecute,ROLE/master:NoSchedule | {"spec": {"taints": []}}
            refused | theirs:NoExecute       | {"spec": {"taints": []}}
            refused | theirs,ROLE/master:NoSchedule | {"spec": {"taints": []}}
            refused | theirs:NoExecute,ROLE/master:NoSchedule | {"spec": {"taints": [{"key": "theirs", "value": "altered", "effect": "NoExecute"}]}}
            allowed | other                  | {"metadata": {"annotations": {"rolecall.io/owned": "other,ROLE/worker,dedicated:NoSchedule"}}}
            allowed | other                  | {"metadata": {"annotations": {"rolecall.io/owned": null}}}
            refused | ''                     | {"metadata": {"annotations": {"rolecall.io/owned": "other"}}}
            refused | ''                     | {"metadata": {"annotations": {"rolecall.io/owned": "theirs:NoExecute"}}}
            refused | ''                     | {"metadata": {"annotations": {"rolecall.io/owned": "ROLE/master:NoSchedule"}}}
            refused | ''                     | {"metadata": {"annotations": {"rolecall.io/owned": "ROLE/absent"}}}
            refused | ''                     | {"metadata": {"annotations": {"rolecall.io/owned": "dedicated:NoExecute"}}}
            refused | ''                     | {"metadata": {"labels": {"absent": ""}, "annotations": {"rolecall.io/owned": "absent"}}}
            """)
    void aListedKeyMayOnlyBeRemovedAndOnlyAPermittedOneOnTheNodeMayBeListed(String verdict, String list, String patch) {
        node.register(
                "",
                Map.of("other", "x", ROLE + "worker", ""),
                "theirs:NoExecute",
                ROLE + "master:NoSchedule",
                "dedicated:NoSchedule");
        node.removeTaint(NOT_READY);
        node.annotate("rolecall.io/owned", expand(list));

        Kube.Response response = new Kube(release.agentOn(node.name())).send("PATCH", node.path(), expand(patch));

        if (verdict.equals("allowed")) {
            assertThat(response.status()).as("%s", response.body()).isEqualTo(200);
        } else {
            assertRefusedByThePolicy(response);
        }
    }

    @Test
    void aKubeletCannotTouchTheRecordAndItsHeartbeatsPassWhateverTheNodeHolds() {
        // Every release has a policy for kubelets. On the shared cluster, all of them together can outlast the request.
        Kube kubelet = new Kube(useOwnCluster().kubelet());
        node = new LabNode(admin(), ControlPlane.REAL_NODE);
        String heartbeat = "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"%s\"}]}}";
        String annotating = "{\"metadata\": {\"name\": \"" + node.name() + "\", \"annotations\": {%s}}}";
        String withRecord = annotating.formatted("\"rolecall.io/state\": \"{}\"");
        Await.until(
                "the policy is in force",
                () -> kubelet.send("POST", Kube.NODES + "?dryRun=All", withRecord)
                                .status()
                        == 403);

        assertRefusedByThePolicy(kubelet.send("POST", Kube.NODES, withRecord));
        kubelet.create(Kube.NODES, annotating.formatted(""));
        kubelet.send("PATCH", node.path() + "/status", heartbeat.formatted("False"))
                .check();
        node.annotate("rolecall.io/state", "true");
        for (String path : List.of(node.path(), node.path() + "/status")) {
            for (String change : List.of(
                    "\"rolecall.io/state\": \"forged\"",
                    "\"rolecall.io/state\": null",
                    "\"rolecall.io/owned\": \"a\"")) {
                assertRefusedByThePolicy(kubelet.send("PATCH", path, annotating.formatted(change)));
            }
            assertRefusedByThePolicy(kubelet.send("PATCH", path, "{\"metadata\": {\"annotations\": null}}"));
        }

        kubelet.send("PATCH", node.path() + "/status", annotating.formatted("\"its-own\": \"x\""))
                .check();
        String many =
                IntStream.range(0, 20_000).mapToObj(i -> "\"a" + i + "\": \"\"").collect(joining(","));
        admin().send("PATCH", node.path(), annotating.formatted(many)).check();
        kubelet.send("PATCH", node.path() + "/status", heartbeat.formatted("True"))
                .check();
        assertThat(node.state()).isEqualTo("true");
    }
}
