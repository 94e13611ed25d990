package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.daemon.Mode;
import io.rolecall.json.Json;
import io.rolecall.lab.Child;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a person can do about a change that waits, and what nobody else can. */
class ApprovalIT extends SafetyScene {
    @ParameterizedTest
    @EnumSource(Mode.class)
    void aChangeToOneNodeWaitsAndThenGoesAheadByItself(Mode mode) {
        serve(mode, Cloud.AWS, GUARDED, "web", "web");
        LabNode only = machines.getFirst().node();

        machines.getFirst().tag("db");
        await("it waits", () -> only.labels().containsKey(WAITING));
        assertThat(only.hasRole("db")).isFalse();
        assertThat(only.state()).contains("\"until\"");
        await("it has gone ahead", () -> only.hasRole("db"));

        assertThat(only.labels()).doesNotContainKeys(WAITING, ROLE + "web");
        assertThat(storedWrites(only)).isEqualTo(3);
        JsonNode last = entry(json(laptop().run("status", only.name(), "-o", "json")), only)
                .path("lastChange");
        assertThat(last.path("approved").asBoolean(true)).isFalse();
        assertThat(last.path("changes").findValuesAsString("key")).containsExactly(ROLE + "web", ROLE + "db");
        assertThat(laptop().run("status", only.name()).check())
                .containsSubsequence("Last change", last.path("time").asString(), "no approval");
        awaitSum("rolecall_role_nodes{role=\"web\"}", 1);
        Shell.Result status = status();
        assertThat(status.err()).endsWith("Roles: 1 db, 1 web.\n");
        assertThat(json(status("-o", "json")).at("/summary/roles")).hasToString("{\"db\":1,\"web\":1}");
    }

    @Quick
    @ParameterizedTest
    @EnumSource(Mode.class)
    void approveShowsWhatIsHeldAndLetsTheChosenNodesGoAtOnce(Mode mode) {
        serve(mode, Cloud.AWS, ALWAYS_HELD, "web", "web", "web");
        List<LabNode> nodes = machines.stream().map(Machine::node).toList();
        nodes.subList(0, 2).forEach(each -> each.label("pool", "canary"));
        admin().apply("""
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: default}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: shop-%1$s, namespace: default}, spec: {nodeName: %1$s, containers: [{name: a, image: a}]}}
                """.formatted(nodes.getFirst().name()));
        machines.forEach(each -> each.tag("batch"));
        awaitAll("is held", Machine::isHeld);

        JsonNode held = entry(json(status("-o", "json")), nodes.getFirst());
        assertThat(List.of(
                        held.path("held").asBoolean(),
                        held.path("waiting").asBoolean(),
                        held.path("paused").isNull()))
                .containsExactly(true, false, true);
        assertThat(laptop().run("approve", "--all", "--dry-run").check())
                .contains(
                        "Waiting or held on 3 nodes",
                        "default/shop-" + nodes.getFirst().name(),
                        EVICTING,
                        "was \"web\", and is now \"batch\"",
                        "would be approved");
        assertThat(nodes)
                .noneMatch(each -> each.get().at("/metadata/annotations").has(APPROVED));

        assertThat(laptop().run("approve", "-l", "pool=mistyped").exit()).isEqualTo(1);
        Shell.Result unasked = laptop().run("approve", "-l", "pool=canary");
        assertThat(unasked.exit()).isOne();
        assertThat(unasked.err()).contains("nothing was done", "would be evicted or stranded", "--yes");
        assertThat(machines).allMatch(Machine::isHeld);
        assertThat(laptop().run("approve", "-l", "pool=canary", "--yes").check())
                .contains("2 of 2 nodes approved");

        await("both have gone ahead", () -> nodes.subList(0, 2).stream().allMatch(each -> each.hasRole("batch")));
        await(
                "the hold and the approval are Events",
                () -> nodes.getFirst()
                                .warnings()
                                .toString()
                                .contains(
                                        "is held, since safety.maxNodes is 0; correct the tags or rules, or run: rolecall approve "
                                                + held.path("changeId").asString())
                        && nodes.getFirst().changeEvents().toString().contains("was approved"));
        assertThat(nodes.getFirst().taints()).containsExactly(EVICTING);
        assertThat(nodes.getFirst().get().at("/metadata/annotations").has(APPROVED))
                .isFalse();
        assertThat(machines.getLast()).matches(Machine::isHeld);
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void anApprovalCoversNoPlanButTheOneThatWasShown(Mode mode) {
        serve(mode, Cloud.AWS, ALWAYS_HELD, "web");
        Machine only = machines.getFirst();
        only.tag("db");
        awaitAll("is held", Machine::isHeld);
        laptop().run("pause", "--all").check();
        awaitSum("rolecall_paused_nodes", 1);
        assertThat(laptop().run("approve", "--all").check()).contains(ROLE + "db", "Paused, so nothing goes ahead");

        only.tag("batch");
        awaitTwoReads();
        laptop().run("resume", "--all").check();
        await(
                "the other plan is held",
                () -> only.isHeld() && only.node().state().contains("batch"));

        assertThat(only.node().labels()).containsKey(ROLE + "web").doesNotContainKeys(ROLE + "db", ROLE + "batch");
    }

    @Quick
    @ParameterizedTest
    @EnumSource(Mode.class)
    void aPausedNodeStaysOutOfServiceWhileNewNodesAreServed(Mode mode) {
        serve(mode, Cloud.AWS, UNGUARDED, "web", "web");
        LabNode out = machines.getFirst().node();
        laptop().run("pause", "--node", out.name(), "--reason", "a bad disk").check();
        assertThat(laptop().run("pause", "--all", "--reason", "a freeze").check())
                .contains("paused already", "1 of 1 node paused");
        Shell.Result mistyped = laptop().run("resume", "--all", "--reason", "nobody's reason");
        assertThat(mistyped.exit()).isEqualTo(1);
        assertThat(mistyped.err()).contains("still paused: 1 node (" + out.name() + ")");
        awaitSum("rolecall_paused_nodes", 2);

        machines.forEach(each -> each.node().label(ROLE + "web", null));
        awaitTwoReads();

        assertThat(machines).noneMatch(each -> each.node().hasRole("web"));
        assertThat(processes).allMatch(each -> each.probe("/readyz").status() == 200);
        assertThat(status("--exit-code").check()).containsPattern(out.name() + " +paused .*a bad disk");
        if (mode == Mode.AGENT) {
            startAgent(Cloud.AWS, UNGUARDED, "db");
        }
        awaitRight(processes.getLast(), mode == Mode.AGENT ? machines.getLast().node() : machine("db", GATE), "db");

        laptop().run("resume", "--all", "--reason", "a freeze").check();
        await(
                "the repair is announced",
                () -> machines.get(1).node().changeEvents().toString().contains("a repair of drift"));
        assertThat(out.hasRole("web")).isFalse();
        out.annotate(PAUSED, null);
        await("the last node is repaired", () -> out.hasRole("web"));
    }

    @Test
    void planSaysWhatWouldWaitOrBeHeldAndCleanupNeverWaits() {
        serve(Mode.CONTROLLER, Cloud.AWS, GUARDED, "db", "web", "web", "web");
        processes.getFirst().close();

        machines.getLast().tag("cache");
        assertThat(operator().rules(GUARDED).run("plan", "--all").check()).contains("Not at once", "1 node would wait");
        machines.getFirst().tags().remove("node-role");
        assertThat(operator()
                        .rules(GUARDED)
                        .run("plan", "--node", machines.getFirst().node().name())
                        .check())
                .contains("no other node would keep the role db");
        machines.getFirst().tag("db,cache");
        assertThat(operator()
                        .rules(RULES + "safety: {maxNodes: 0}")
                        .run("plan", "--all")
                        .check())
                .containsSubsequence(
                        "younger than safety.minNodeAge",
                        machines.getFirst().node().name());
        machines.forEach(each -> each.tag("cache"));
        machines.getLast().node().annotate(PAUSED, "a bad disk");
        assertThat(operator().rules(GUARDED).run("plan", "--all").check())
                .contains("3 nodes would be held; 1 node paused");

        laptop().rules(GUARDED).run("cleanup", "--all", "--yes").check();
        assertThat(machines)
                .allMatch(each -> each.node().state().isEmpty() && !each.node().hasRole("web"));
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void anIdApprovesItsOwnChangeAndNotAnUnrelatedOne(Mode mode) {
        serve(mode, Cloud.AWS, ALWAYS_HELD, "web", "web", "ingress");
        machines.subList(0, 2).forEach(each -> each.tag("db"));
        machines.getLast().tag("ingres");
        awaitAll("is held", Machine::isHeld);
        String id = machines.getFirst().changeId();

        assertThat(status().out()).contains("change " + id + ": remove label");
        Shell.Result mistyped = laptop().run("approve", id + "b");
        assertThat(mistyped.exit()).isOne();
        assertThat(mistyped.err()).contains("no change with the id");
        assertThat(laptop().run("approve", id).check())
                .contains("change id: " + id, "2 of 2 nodes approved")
                .doesNotContain("ingres");

        await(
                "both have gone ahead",
                () -> machines.subList(0, 2).stream()
                        .allMatch(each -> each.node().hasRole("db")));
        assertThat(machines.getLast()).matches(Machine::isHeld);
    }

    @Test
    void theApprovalThatPlanPrintsLeavesOutATypoThatIsHeldAlready() {
        Machine mistyped = holdATypoBesideAWebNode();
        String edited = ALWAYS_HELD.replace("when: {roles: batch}", "when: {roles: web}");

        String plan = operator().rules(edited).run("plan", "--all").check();

        assertThat(approvalLine(plan)).doesNotContain(mistyped.changeId());
        assertThat(plan).containsPattern("held already.*\n +" + mistyped.changeId());
    }

    @Test
    void theApprovalThatPlanPrintsLeavesOutAHeldTypoOnANodeThatTheEditChangesToo() {
        Machine mistyped = holdATypoBesideAWebNode();
        String edited = ALWAYS_HELD.replace("when: {roles: batch}", "when: {roles: '*'}");

        String line = approvalLine(operator().rules(edited).run("plan", "--all").check());

        JsonNode plans = json(operator().rules(edited).run("plan", "--all", "-o", "json"));
        assertThat(line)
                .contains(Json.text(entry(plans, machines.getFirst().node()), "changeId"))
                .doesNotContain(Json.text(entry(plans, mistyped.node()), "changeId"));
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aChangeOfRulesCanCarryTheApprovalThatPlanPrintsForIt(Mode mode) {
        serve(mode, Cloud.AWS, RULES, "web", "web", "web");
        String renamed = RULES.replace("[$(tags.node-role)]", "[$(tags.node-role)-v2]");
        // An agent's machine is a fake of its own, which the operator's cloud does not show.
        String[] nodes = mode == Mode.AGENT
                ? new String[] {"--node", machines.getFirst().node().name(), "--tag", "node-role=web"}
                : new String[] {"--all"};

        String line =
                approvalLine(operator().rules(renamed).flags(nodes).run("plan").check());
        rollOut(renamed + "safety:\n" + line);

        awaitAll(
                "has the new role alone",
                each -> each.node().hasRole("web-v2") && !each.node().hasRole("web"));
        assertThat(machines)
                .allMatch(each ->
                        storedWrites(each.node()) == 2 && !each.node().labels().containsKey(DISRUPTED));
        if (mode == Mode.CONTROLLER) {
            assertThat(operator()
                            .rules(renamed + "safety:\n" + line)
                            .run("plan", "--all")
                            .check())
                    .contains("match nothing any more");
        }
    }

    @ParameterizedTest
    @CsvSource({"y, false", "'', true"})
    void cleanupAsksAtATerminalIfRolecallWouldPutTheKeysBack(String answer, boolean refused) {
        serve(Mode.AGENT, Cloud.AWS, RULES, "web");
        status().check();
        processes.getFirst().close();
        ProcessBuilder command = laptop().command("cleanup", "--all");
        command.command("script", "--quiet", "--return", "--command", String.join(" ", command.command()), "/dev/null")
                .redirectInput(Scratch.file("keys", answer + "\n").toFile());

        Shell.Result result = new Child(command).finish(Duration.ofMinutes(1));

        assertThat(result.out()).contains("Rolecall is at work, and would put the keys back. Go ahead? [y/N]");
        assertThat(result.exit()).isEqualTo(refused ? 1 : 0);
        assertThat(machines.getFirst().node().hasRole("web")).isEqualTo(refused);
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void rolecallsOwnTokenCanNeitherApproveNorPauseNorResume(Mode mode) {
        LabNode target = member(unique("node"), "");
        Kube own = new Kube(
                mode == Mode.AGENT
                        ? release.agentOn(target.name())
                        : install(UNGUARDED).unbound());

        assertRefused(own, target, "annotations", APPROVED, "x");
        assertRefused(own, target, "annotations", PAUSED, "x");
        target.annotate(PAUSED, "a bad disk");
        assertRefused(own, target, "annotations", PAUSED, null);
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void aKubeletCanNeitherApproveNorPauseNorClearAHold(Mode mode) {
        if (mode == Mode.CONTROLLER) {
            install(UNGUARDED);
        }
        LabNode kubelet = cluster.newKubelet();
        assertThatThrownBy(() -> kubelet.register("", Map.of(WAITING, "true")))
                .hasMessageContaining("ValidatingAdmissionPolicy");
        kubelet.register();
        LabNode asAdmin = new LabNode(admin(), kubelet.name());

        assertRefused(kubelet.kube(), kubelet, "labels", WAITING, "true");
        assertRefused(kubelet.kube(), kubelet, "annotations", APPROVED, "x");
        assertRefused(kubelet.kube(), kubelet, "annotations", PAUSED, "x");
        assertRefused(kubelet.kube(), kubelet, "labels", DISRUPTED, "9999999999");
        asAdmin.label(DISRUPTED, "9999999999");
        assertRefused(kubelet.kube(), kubelet, "labels", DISRUPTED, "1");
        assertRefused(kubelet.kube(), kubelet, "labels", DISRUPTED, null);
        asAdmin.label(WAITING, "true");
        assertRefused(kubelet.kube(), kubelet, "labels", WAITING, null);
        for (String annotation : List.of(APPROVED, PAUSED, "rolecall.io/state")) {
            asAdmin.annotate(annotation, "x");
            assertRefused(kubelet.kube(), kubelet, "annotations", annotation, null);
        }
    }

    /** A kubelet may write through the status too, so both ways are tried. A null value removes the key. */
    private Machine holdATypoBesideAWebNode() {
        serve(Mode.CONTROLLER, Cloud.AWS, ALWAYS_HELD, "web", "ingress");
        Machine mistyped = machines.getLast();
        mistyped.tag("ingres");
        await("the typo is held", mistyped::isHeld);
        return mistyped;
    }

    private static String approvalLine(String plan) {
        List<String> lines =
                plan.lines().filter(line -> line.contains("approved: [")).toList();
        assertThat(lines).hasSize(1);
        return lines.getFirst();
    }

    private static void assertRefused(Kube caller, LabNode target, String section, String key, String value) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject(section).put(key, value);
        Kube.Response response = caller.send("PATCH", target.path(), Json.write(patch));
        assertThat(response.status()).as("%s", patch).isEqualTo(403);
        assertThat(Json.text(response.body(), "message"))
                .contains("ValidatingAdmissionPolicy")
                .doesNotContain("resulted in error");
        assertThat(caller.send("PATCH", target.path() + "/status", Json.write(patch))
                        .status())
                .as("%s", patch)
                .isEqualTo(403);
    }
}
