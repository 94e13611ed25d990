package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.daemon.Mode;
import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.node.ObjectNode;

/** Mistakes that are too small, too slow or too early for a count of the waiting Nodes alone. Only the wait is shorter than the default. */
class DefaultSafetyIT extends SafetyScene {
    private static final String SHORT_WAIT = RULES + "safety: {wait: 3s}\n";

    private boolean hasOnlyItsRole(Machine machine, String role) {
        return machine.node().labels().keySet().equals(Set.of("kubernetes.io/hostname", "fleet", ROLE + role));
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void rulesThatSayNothingOfSafetyKeepAYoungNodeItsRoleAndStatusSaysUntilWhen(Mode mode) {
        serve(mode, Cloud.AWS, RULES, "web", "batch");

        machines.getFirst().tags().replace("node-role", "");
        rollOut(QUICK_READS + ROLE_RULE);

        awaitSum("rolecall_waiting_nodes", 2);
        assertThat(machines.getFirst().node().hasRole("web")).isTrue();
        assertThat(machines.getLast().node().taints()).containsExactly(EVICTING);
        Instant until = Instant.parse(
                entry(json(status("-o", "json")), machines.getFirst().node())
                        .path("waitingUntil")
                        .asString());
        assertThat(until)
                .isBetween(Instant.now().plusSeconds(200), Instant.now().plusSeconds(300));
        assertThat(status().out()).contains("until " + until);
    }

    @ParameterizedTest
    @CsvSource({"AGENT, AWS", "AGENT, AZURE", "AGENT, GCE", "CONTROLLER, AWS", "CONTROLLER, AZURE", "CONTROLLER, GCE"})
    void aSlowMistakeStopsAtTwoNodesThroughARestartAndCorrectingItNeedsNoApproval(Mode mode, Cloud cloud) {
        serve(mode, cloud, SHORT_WAIT, "web", "web", "web", "web");

        for (Machine machine : machines.subList(0, 2)) {
            machine.tag("wbe");
            await("it has gone ahead", () -> machine.node().hasRole("wbe"));
        }
        rollOut(SHORT_WAIT);
        machines.get(2).tag("wbe");

        await("the third is held", machines.get(2)::isHeld);
        machines.forEach(each -> each.tag("web"));
        awaitAll("is as it was", each -> hasOnlyItsRole(each, "web"));
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aPoolOfTwoThatLosesItsTagIsHeld(Mode mode) {
        serve(mode, Cloud.AWS, RULES + "safety: {wait: 6s}", "ingress", "ingress");

        machines.forEach(each -> each.tag(""));

        awaitAll("is held", Machine::isHeld);
        assertThat(machines).allMatch(each -> each.node().hasRole("ingress"));
        assertThat(laptop().run("status", machines.getFirst().node().name()).check())
                .contains("no other node would keep the role ingress");
    }

    @Test
    void aWaitThatEndsWhileTheCloudIsAwayChangesNothing() {
        serve(Mode.CONTROLLER, Cloud.AWS, RULES + "safety: {wait: 6s}", "web", "web");
        Machine wrong = machines.getFirst();
        wrong.tag("wbe");
        awaitSum("rolecall_waiting_nodes", 1);

        aws.allowed.clear();
        wrong.tag("web");
        Instant end = Instant.now().plusSeconds(7);
        await("a read has failed after the end of the wait", () -> Instant.now().isAfter(end));
        awaitMore(processes.getFirst(), CLOUD_ERRORS, 1);

        assertThat(wrong.node().hasRole("web")).isTrue();
        aws.allowed.add("ec2:DescribeInstances");
        awaitAll("is as it was", each -> hasOnlyItsRole(each, "web"));
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aWaitEndsWithAReadOfTheTagsHoweverLongTheRefreshIs(Mode mode) {
        String slowReads = SHORT_WAIT.replace("{metadata: 1s, api: 1s}", "{metadata: 1h, api: 1h}");
        serve(mode, Cloud.AWS, slowReads, "web", "web");
        Machine wrong = machines.getFirst();
        wrong.tag("wbe");
        wrong.node().annotate("rolecall.io/refresh", "now");
        awaitSum("rolecall_waiting_nodes", 1);

        wrong.tag("web");

        Await.until(
                "the wait has ended",
                Duration.ofSeconds(12),
                () -> hasOnlyItsRole(wrong, "web"),
                processes.getFirst()::log);
        assertThat(wrong.node().changeEvents().toString()).doesNotContain("wbe");
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aGateThatComesBackIsLiftedAloneAndEndsNeitherAHoldNorAPause(Mode mode) {
        serve(mode, Cloud.AWS, ALWAYS_HELD, "web", "web");
        machines.getLast().node().annotate(PAUSED, "a bad disk");
        awaitSum("rolecall_paused_nodes", 1);
        machines.forEach(each -> each.tag("batch"));
        awaitSum("rolecall_held_nodes", 1);

        machines.forEach(each -> each.node().addTaint(GATE));

        awaitAll("has lost the gate", each -> !each.node().isGated());
        awaitTwoReads();
        assertThat(machines)
                .allMatch(each ->
                        each.node().hasRole("web") && each.node().taints().isEmpty());
        assertThat(status().err()).contains("1 held, 1 paused");
    }

    @Test
    void aKubeletThatKeepsChangingALabelUnderAGlobLosesARevokedRoleOnceThatIsApproved() {
        String rules = QUICK_READS + """
                safety: {wait: 1s, maxNodes: 0}
                permit: {labels: [node-role.kubernetes.io/*, example.com/*]}
                rules:
                  - {name: prune, removeLabels: example.com/*}
                  - {name: role-tag, roles: [$(tags.node-role)]}
                """;
        install(rules);
        LabNode kubelet = cluster.newKubelet();
        Ec2Instance instance = aws.launch(Map.of("node-role", "vault"));
        instance.privateName = kubelet.name();
        kubelet.register(instance.providerId(), Map.of("fleet", fleet));
        RunningAgent controller = run(controller(rules));
        awaitRight(controller, kubelet, "vault");
        AtomicInteger edits = new AtomicInteger();
        ScheduledExecutorService meddler = Executors.newSingleThreadScheduledExecutor();
        own(meddler::shutdownNow);
        Future<?> meddling = meddler.scheduleWithFixedDelay(
                () -> kubelet.label("example.com/x", "v" + edits.incrementAndGet()), 0, 50, TimeUnit.MILLISECONDS);

        instance.tags.put("node-role", "jail");

        controller.await("the revocation is held", () -> kubelet.state().matches(".*\"held\".*jail.*"));
        assertThat(laptop().run("approve", "--all").check()).contains("1 of 1 node approved");
        controller.await("the role is revoked", () -> !kubelet.hasRole("vault"));
        assertThat(meddling).isNotDone();
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aNodeThatIsTooFullToRecordItsWaitStillWaitsAndThenLosesItsRole(Mode mode) {
        serve(mode, Cloud.AWS, SHORT_WAIT, "vault", "vault");
        LabNode full = machines.getFirst().node();
        int used = Json.strings(full.get().at("/metadata/annotations")).entrySet().stream()
                .mapToInt(each -> each.getKey().length() + each.getValue().length())
                .sum();
        full.annotate("p", "x".repeat(256 * 1024 - used - 1));

        machines.getFirst().tag("jail");

        await("it is marked as waiting", () -> full.labels().containsKey(WAITING));
        assertThat(full.hasRole("vault")).isTrue();
        await("the role is revoked", () -> !full.hasRole("vault"));
        assertThat(full.labels()).containsKey(DISRUPTED);
    }

    @Test
    void aNodeThatItsKubeletHasMadeAsLargeAsEtcdAllowsStillLosesItsRole() {
        serve(Mode.CONTROLLER, Cloud.AWS, SHORT_WAIT, "vault", "vault");
        LabNode full = machines.getFirst().node();
        HostileNodeIT.fillStatus(full);

        machines.getFirst().tag("jail");

        await("the role is revoked", () -> !HostileNodeIT.keysOf(full).contains(ROLE + "vault"));
    }

    @ParameterizedTest
    @CsvSource({"waiting, waiting", "held, held", "paused, paused", "queued, waiting"})
    void whatAnEarlierVersionPutOffStaysSoAndCanBeApproved(String stage, String state) {
        LabNode stored = restore(stage);
        RunningAgent agent = start(agentFor(stored)).awaitReady();

        agent.await("it is " + state, () -> agent.metric("rolecall_" + state + "_nodes") == 1);
        stored.annotate(PAUSED, null);
        agent.await("its record has an id", () -> stored.state().contains("\"id\""));
        assertThat(stored.labels()).containsKeys(ROLE + "web", WAITING);

        laptop().run("approve", new Machine(stored, Map.of()).changeId()).check();
        agent.await("it has gone ahead", () -> stored.hasRole("db") && !stored.hasRole("web"));
    }

    @Test
    void anApprovalOfAnEarlierVersionStillHolds() {
        LabNode stored = restore("approved");

        agentFor(stored).run("run", "--once").check();

        assertThat(stored.labels()).containsKey(ROLE + "db").doesNotContainKeys(ROLE + "web", WAITING);
    }

    private LabNode restore(String stage) {
        ObjectNode saved = Json.parseObject(
                        Scratch.read(Project.path("lab/src/test/resources/stored/f15cea5/" + stage + ".json")))
                .orElseThrow();
        // The machine is this test's own, so it has another id.
        saved.withObjectProperty("spec").remove("providerID");
        return new LabNode(
                admin(),
                admin().create(Kube.NODES, Json.write(saved))
                        .at("/metadata/name")
                        .asString());
    }

    private Launch agentFor(LabNode stored) {
        aws.tags().put("node-role", "db");
        return Launch.on(aws).inPod(stored.name(), release.agentOn(stored.name()));
    }
}
