package io.rolecall.lab.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Others with a say over the Node: RBAC, the policy, webhooks, and writers that disagree. */
class AdmissionFaultsIT extends Scene {

    private static boolean has(JsonNode node, String role) {
        return node.at("/metadata/labels").has(ROLE + role);
    }

    @Test
    void aRefusedRemovalIsReportedAndTheRestIsApplied() {
        node.register("", Map.of(ROLE + "pool", "", ROLE + "old", ""), GATE);
        Webhook webhook = own(new Webhook(node, release, (_, after, response) -> {
            if (!has(after, "pool")) {
                Webhook.deny(response, "pool labels are managed by AKS; request " + UUID.randomUUID());
            }
        }));
        RunningAgent agent = start(launch().rules(
                        QUICK + ROLE_RULE + "  - {name: tidy, removeLabels: [" + ROLE + "pool, " + ROLE + "old]}"));

        awaitProblem(agent, "pool labels are managed by AKS");
        agent.await("it has tried again", () -> agent.metric("rolecall_patches_total{outcome=\"denied\"}") >= 2);
        assertThat(node.labels()).containsKeys(ROLE + "worker", ROLE + "pool").doesNotContainKey(ROLE + "old");
        assertThat(node.isGated()).isFalse();
        assertThat(node.warnings()).hasSize(1);
        assertThat(agent.metric("rolecall_patches_total{outcome=\"applied\"}")).isEqualTo(1);

        assertThat(agent.probe("/readyz").status()).isEqualTo(200);
        webhook.close();
        agent.await("the label is removed", () -> !node.hasRole("pool"));
        assertThat(node.problems()).isEmpty();
    }

    @Test
    void aKeyThatThePolicyRefusesKeepsTheGateButNotTheOtherKeys() {
        node.register();

        RunningAgent agent = start(launch().rules(QUICK + "permit: {labels: [team, " + ROLE + "*]}\n" + ROLE_RULE
                + "  - {name: team, labels: {team: a}}"));

        awaitProblem(agent, "may change only the labels in permit.labels");
        assertThat(node.hasRole("worker")).isTrue();
        assertThat(node.isGated()).isTrue();
    }

    @Test
    void aWebhookThatStripsAKeyIsNamedAndTheGateStays() {
        node.register();
        own(new Webhook(node, release, (_, after, response) -> {
            if (has(after, "worker")) {
                Webhook.remove(response, "/metadata/labels/node-role.kubernetes.io~1worker");
            }
        }));
        RunningAgent agent = start(launch().rules(QUICK + ROLE_RULE));

        awaitProblem(agent, "a mutating admission webhook keeps undoing label " + ROLE + "worker");
        awaitRefreshes(agent, 3);

        assertThat(writes()).hasSizeLessThan(8);
        assertThat(node.isGated()).isTrue();
        assertThat(agent.probe("/readyz").status()).isEqualTo(503);
        assertThat(agent.log()).doesNotContain("INFO add label");
    }

    @Test
    void aFightIsSlowedAndItsOtherSideNamedWhileOtherKeysAreStillRepaired() {
        node.register("", Map.of(ROLE + "etcd", "true"));
        RunningAgent agent = start(
                        launch().rules(QUICK + ROLE_RULE + "  - {name: no-etcd, removeLabels: " + ROLE + "etcd}"))
                .awaitReady();
        String series = "rolecall_cloud_reads_total{source=\"tags\"}";
        AtomicInteger readsAtFight = new AtomicInteger(Integer.MAX_VALUE - 10);

        agent.await("the fight has gone on for a while", () -> {
            node.label(ROLE + "etcd", "true");
            if (!node.problems().isEmpty()) {
                readsAtFight.accumulateAndGet((int) agent.metric(series), Math::min);
            }
            return agent.metric(series) > readsAtFight.get() + 3;
        });
        node.label(ROLE + "worker", null);
        agent.await("the other label is back", () -> node.hasRole("worker"));

        assertThat(node.problems())
                .singleElement()
                .asString()
                .startsWith("\"lab-operator\" keeps undoing label " + ROLE + "etcd");
        assertThat(writes()).filteredOn(write -> write.status() == 200).hasSizeBetween(12, 18);
    }

    @Test
    void revokedRbacIsWaitedOut() {
        useOwnRelease(QUICK + ROLE_RULE);
        node.register();
        RunningAgent agent = start(launch()).awaitReady();
        Kube asAgent = new Kube(release.agentOn(node.name()));
        admin().delete("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/rolecall-" + release.namespace());
        agent.await(
                "RBAC refuses the agent",
                () -> asAgent.send("GET", node.path(), "").status() == 403);

        node.label(ROLE + "worker", null);
        agent.await(
                "it says so",
                () -> node.warnings().stream().anyMatch(warning -> warning.contains("cannot patch resource")));
        assertThat(agent.probe("/healthz").status()).isEqualTo(200);
        release.install();

        agent.await("the label is back", () -> node.hasRole("worker"));
        assertThat(node.problems()).isEmpty();
    }

    @Test
    void aDeletedPolicyIsReportedUntilItIsBack() {
        useOwnRelease(QUICK + ROLE_RULE);
        node.register();
        Launch launch = launch().flags("--resync", "1s");
        RunningAgent first = start(launch).awaitReady();

        admin().delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/rolecall-"
                + release.namespace());
        awaitProblem(first, "no admission policy confines the agent");
        first.close();
        RunningAgent second = start(launch);
        second.await("the metric says so", () -> second.metric("rolecall_admission_policy_missing") == 1);
        assertWrites(2);

        release.install();
        second.await("the problem is gone", () -> node.problems().isEmpty());
        assertThat(node.get().at("/metadata/annotations").propertyNames())
                .containsExactlyInAnyOrder("rolecall.io/state", "rolecall.io/owned");
    }

    @Test
    void aWebhookThatStripsTheStateIsReported() {
        node.register();
        own(new Webhook(node, release, (_, after, response) -> {
            if (after.at("/metadata").has("annotations")) {
                Webhook.remove(response, "/metadata/annotations");
            }
        }));
        RunningAgent agent = start(launch());

        agent.await(
                "an Event says so",
                () -> node.warnings().stream().anyMatch(warning -> warning.contains("keeps undoing the annotation")));

        assertThat(node.hasRole("worker")).isTrue();
    }

    @Test
    void aRemovalThatIsRefusedForGoodLetsOnceFinish() {
        node.register("", Map.of(ROLE + "pool", ""), GATE);
        own(new Webhook(node, release, (_, after, response) -> {
            if (!has(after, "pool")) {
                Webhook.deny(response, "pool labels are managed elsewhere");
            }
        }));

        launch().rules("version: 1\nrules: [{name: tidy, removeLabels: " + ROLE + "pool}]")
                .run("run", "--once")
                .check();

        assertThat(node.isGated()).isFalse();
        assertThat(node.problems()).singleElement().asString().contains("managed elsewhere");
    }

    @Test
    void anotherPolicysDenialIsNoProofOfRolecallsOwn() {
        useOwnRelease(QUICK + ROLE_RULE);
        node.register();
        own(new DenyingPolicy(
                node,
                "!has(object.metadata.finalizers) && !has(object.spec.unschedulable)"
                        + " && object.metadata.?annotations.orValue({}).all(k, k.startsWith('rolecall.io/'))"));
        admin().delete("/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/rolecall-"
                + release.namespace());

        RunningAgent agent = start(launch().flags("--resync", "1s"));

        awaitProblem(agent, "no sign of Rolecall's own admission policy");
        assertThat(agent.metric("rolecall_admission_policy_missing")).isEqualTo(1);
    }

    @Test
    void withTheAnnotationsNearlyFullTheCauseIsNamedAndTheGateLiftsAtItsTimeout() {
        node.register().annotate("example.com/padding", "x".repeat(256 * 1024 - 50));

        assertGateLiftsAloneAndWarns(ROLE_RULE, "annotations are too full");
    }

    @Test
    void beyondTheCostLimitTheCauseIsNamedAndTheGateLiftsAtItsTimeout() {
        String rules = IntStream.range(0, 150)
                        .mapToObj(i -> "team" + i + ".example.com/*")
                        .collect(joining(", ", "permit: {labels: [" + ROLE + "*, ", "]}\n"))
                + IntStream.range(0, 400)
                        .mapToObj(i -> "role" + i)
                        .collect(joining(",", "rules: [{name: many, roles: \"worker,", "\"}]"));
        useOwnRelease("version: 1\n" + rules);
        node.register();

        assertGateLiftsAloneAndWarns(rules, "CEL cost limit");
    }

    private void assertGateLiftsAloneAndWarns(String rules, String cause) {
        RunningAgent agent = start(launch().rules("version: 1\ngate: {timeout: 8s}\n" + rules));

        awaitWarning(agent, cause);
        agent.await("the gate is lifted", () -> !node.isGated());

        assertThat(Instant.now())
                .isAfter(Instant.parse(
                                node.get().at("/metadata/creationTimestamp").asString())
                        .plusSeconds(8));
        assertThat(node.hasRole("worker")).isFalse();
        assertThat(agent.probe("/readyz").status()).isEqualTo(503);
        assertThat(agent.log()).doesNotContain("RBAC");
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotations", "labels"})
    void aWebhookThatStampsEachUpdateIsNamedAndTheGateIsTriedByItself(String section) {
        node.register().annotate("example.com/any", "");
        List<JsonNode> seen = new CopyOnWriteArrayList<>();
        own(new Webhook(node, release, (_, after, response) -> {
            seen.add(after);
            Webhook.add(
                    response,
                    "/metadata/" + section + "/stamp",
                    UUID.randomUUID().toString());
        }));

        RunningAgent agent = start(launch().rules("version: 1\ngate: {timeout: 3s}\n" + ROLE_RULE));

        awaitWarning(agent, "a mutating admission webhook adds its own changes");
        agent.await(
                "a patch only lifts the gate",
                () -> seen.stream()
                        .anyMatch(after -> !has(after, "worker")
                                && !after.path("spec").toString().contains(LabNode.GATE)));
        assertThat(agent.log()).doesNotContain("RBAC");
    }
}
