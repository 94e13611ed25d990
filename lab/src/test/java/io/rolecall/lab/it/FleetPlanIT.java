package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.config.yaml.YamlFile;
import io.rolecall.lab.Await;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.LabNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code plan} and {@code facts} for machines that the command does not run on. */
class FleetPlanIT extends FleetScene {
    @Quick
    @Test
    void aTypoThatWouldTakeTheTaintOffEveryGpuNodeIsShownBeforeItDoes() {
        List<LabNode> gpus = List.of(machine("gpu"), machine("gpu"));
        gpus.forEach(gpu -> apply(GPU_RULES, gpu, "gpu"));
        LabNode fresh = machine("worker", GATE);
        ApiProxy proxy = own(new ApiProxy(admin().access()));

        Shell.Result result = operator()
                .env("KUBECONFIG", admin().access().through(proxy).kubeconfig().toString())
                .rules(GPU_RULES.replace("{roles: gpu}", "{roles: gpus}"))
                .run("plan", "--all", selector, "--exit-code");

        assertThat(result.exit()).as(result.err()).isEqualTo(4);
        assertThat(result.out())
                .containsSubsequence(
                        "2 nodes (",
                        "- taint " + GPU_TAINT,
                        "it no longer fires, since no earlier rule grants the role \"gpus\"",
                        "1 node (" + fresh.name() + ")",
                        "+ label " + ROLE + "worker=",
                        "Rules that fire on no node",
                        "rule \"dedicated\"")
                .endsWith("Plan: 1 to add, 0 to change, 3 to remove, on 3 of 3 nodes.\n");
        assertThat(result.err()).as("no progress, since it is no terminal").isEmpty();
        assertThat(proxy.calls()).allMatch(call -> call.method().equals("GET"));
    }

    @Test
    void theExitCodeTellsNoChangeFromAChangeAndFromAnUndecidedRule() {
        LabNode right = machine("gpu");
        apply(GPU_RULES, right, "gpu");
        LabNode windows = member(unique("windows"), "");
        windows.label("kubernetes.io/os", "windows");
        assertThat(operator()
                        .rules(GPU_RULES)
                        .run("plan", "--all", selector, "--exit-code")
                        .check())
                .contains("Not served", "Plan: no changes on 1 node.");

        LabNode fresh = machine("worker");
        assertThat(operator().rules(GPU_RULES).run("plan", selector).exit()).isZero();
        assertThat(operator()
                        .rules(GPU_RULES)
                        .run("plan", "--node", fresh.name(), "--exit-code")
                        .exit())
                .isEqualTo(4);

        LabNode lost = member(unique("lost"), "aws:///us-east-1a/i-0123456789abcdef0");
        Shell.Result result = operator()
                .rules(GPU_RULES + "  - {name: idle, when: {nodeName: x}, roles: x}")
                .run("plan", "--all", selector, "--exit-code", "-o", "json");
        JsonNode plan = json(result);
        assertThat(result.exit()).isEqualTo(1);
        assertThat(entry(plan, lost).at("/problems/0/message").asString()).contains("EC2 does not show");
        assertThat(entry(plan, fresh).at("/changes/0/key").asString()).isEqualTo(ROLE + "worker");
        assertThat(entry(plan, right).path("changes")).isEmpty();
        assertThat(entry(plan, windows).path("served").asBoolean()).isFalse();
        assertThat(plan.path("unusedRules")).extracting(JsonNode::asString).containsExactly("idle");
        assertThat(plan.path("pods").isArray()).isTrue();
    }

    @Test
    void aSnapshotGivesTheSamePlanWithNoCloudAndKeepsWhatWasUnknownUnknown() {
        machine("gpu");
        machine("bad \u001b[31m \u202e r\u00f4le");
        LabNode replaced = machine("worker");
        member(unique("lost"), "aws:///us-east-1a/i-0123456789abcdef0");
        Shell.Result facts = operator().run("facts", "--all", selector, "-o", "json");
        assertThat(facts.exit()).isEqualTo(1);
        assertThat(facts.out()).matches("[\\n -~]*");
        assertThat(operator().run("facts", "--all", selector).out())
                .contains("node-role=gpu", "Not read in full")
                .doesNotContain("\u001b");
        String direct =
                operator().rules(GPU_RULES).run("plan", "--all", selector).out();
        // This is how Windows PowerShell saves a command's output.
        Path snapshot = Unchecked.get(
                () -> Files.writeString(Scratch.file("facts.json", ""), "\uFEFF" + facts.out(), UTF_16LE));
        int calls = aws.calls().size();

        assertThat(operator()
                        .rules(GPU_RULES)
                        .run("plan", "--all", selector, "--facts", snapshot.toString())
                        .out())
                .isEqualTo(direct);

        admin().delete(replaced.path());
        member(replaced.name(), aws.launch(Map.of()).providerId());
        LabNode later = machine("worker");
        JsonNode plan = json(operator().run("plan", "--all", selector, "--facts", snapshot.toString(), "-o", "json"));
        assertThat(entry(plan, replaced).path("problems").toString()).contains("was another machine");
        assertThat(entry(plan, later).path("problems").toString()).contains("not in the snapshot");
        assertThat(aws.calls()).hasSize(calls);
    }

    @Test
    void aBastionNeverShowsItsOwnTagsAsAnotherMachinesButStillReadsItsOwnNodeLocally() {
        LabNode other = machine("gpu");
        LabNode lost = member(unique("lost"), "k3s://lost");
        Supplier<Launch> bastion =
                () -> Launch.on(aws).env("KUBECONFIG", admin().kubeconfig().toString());

        assertThat(bastion.get().run("facts", "--node", other.name()).check()).contains("node-role = gpu");
        assertThat(bastion.get().run("plan", "--node", other.name()).check()).contains("+ label " + ROLE + "gpu=");
        assertThat(bastion.get().run("facts", "--node", lost.name()))
                .matches(result -> result.exit() == 1 && !result.out().contains("worker"));
        assertThat(aws.calls(FakeAws::isTagRead)).isEmpty();

        aws.allowed.clear();
        assertThat(bastion.get()
                        .run(
                                "facts",
                                "--node",
                                member(unique("self"), aws.providerId()).name())
                        .check())
                .contains("node-role = worker");
    }

    @Test
    void aSnapshotFollowsThePlannedRulesGroupTagsAndNoticesANewMachineUnderAnOldName() {
        aws.allowed.add("autoscaling:DescribeAutoScalingGroups");
        aws.otherGroups.put("pool", Map.of("node-role", "gpu"));
        LabNode k3s = member(aws.launch(Map.of("aws:autoscaling:groupName", "pool")).privateName, "k3s://node");
        String withGroups = GPU_RULES + "aws: {groupTags: true}";
        BinaryOperator<String> plan = (rules, snapshot) -> operator()
                .rules(rules)
                .run(
                        "plan",
                        selector,
                        "--facts",
                        Scratch.file("facts.json", snapshot).toString())
                .out();
        String full = operator()
                .rules(withGroups)
                .run("facts", selector, "-o", "json")
                .check();

        assertThat(plan.apply(withGroups, full)).contains("+ taint");
        assertThat(plan.apply(GPU_RULES, full)).contains("no changes");
        assertThat(plan.apply(
                        withGroups,
                        operator().run("facts", selector, "-o", "json").check()))
                .contains("taken without groupTags");

        // A Node's time of creation is in whole seconds.
        Instant created =
                Instant.parse(k3s.get().at("/metadata/creationTimestamp").asString());
        Await.until("that second is over", () -> Instant.now().isAfter(created.plusSeconds(1)));
        admin().delete(k3s.path());
        member(k3s.name(), "k3s://node");
        assertThat(plan.apply(withGroups, full)).contains("was another machine");
    }

    @Test
    void aBusyApiserversRetryAfterIsWaitedOutAndSeveralInstancesAreWarnedOf() {
        LabNode shared = machine("gpu");
        for (String instance : List.of("first", "second")) {
            launch().inPod(shared.name(), release.agentOn(shared.name()))
                    .rules("version: 1\nrules: [{name: r, roles: " + instance + "}]")
                    .run("run", "--once", "--instance", instance)
                    .check();
        }
        ApiProxy proxy = own(new ApiProxy(admin().access()));
        proxy.fail(_ -> true, 2, ApiProxy.status(429, "busy").withHeader("Retry-After", "1"));

        Shell.Result result = operator()
                .env("KUBECONFIG", admin().access().through(proxy).kubeconfig().toString())
                .run("plan", selector);

        assertThat(result.check()).contains("+ label");
        assertThat(result.err()).contains("several installations of Rolecall have keys on these Nodes (first, second)");
    }

    @Test
    void rulesThatNeedNoCloudNeedNoCredentials() {
        machine("gpu");

        assertThat(laptop().rules("version: 1\nrules: [{name: all, roles: worker}]")
                        .run("plan", "--all", selector)
                        .check())
                .contains("+ label");
    }

    @Test
    void installedRulesAreReadFromTheNamedReleaseInTheNamedContext() {
        useOwnRelease(GPU_RULES);
        LabNode gpu = machine("gpu");
        Path kubeconfig = Scratch.file(
                "kubeconfig",
                Scratch.read(admin().kubeconfig()).replace("current-context: lab", "current-context: gone"));
        Launch launch = operator()
                .flags(
                        "--kubeconfig",
                        kubeconfig.toString(),
                        "--context",
                        "lab",
                        "--installed",
                        "-n",
                        release.namespace());

        assertThat(launch.run("plan", "--all", selector).check()).contains("+ taint " + GPU_TAINT);
        assertThat(operator().run("plan", "--all", selector, "--installed").check())
                .contains("+ label")
                .doesNotContain("taint");
        assertThat(launch.run("check").check())
                .contains("the rules installed in " + release.namespace() + ": ok, 2 rules");
        assertThat(operator()
                        .run("plan", "--all", "--installed", "-n", "default")
                        .err())
                .contains("not installed in the namespace default");

        apply(GPU_RULES, gpu, "gpu");
        LabNode unselected = new LabNode(admin(), unique("other")).register();
        assertThat(launch.run("plan", "--all", selector, "--exit-code").exit()).isZero();
        assertThat(launch.run("cleanup", selector, "--yes").err()).contains("1 of 1 cleaned up");
        assertThat(gpu.taints()).isEmpty();
        assertThat(gpu.changeEvents()).anyMatch(message -> message.contains("remove taint " + GPU_TAINT));
        assertThat(unselected.isGated()).isTrue();
    }

    @Test
    void aTerminalIsShownProgress() {
        machine("gpu");
        ProcessBuilder command = operator().command("plan", "--all", selector);
        command.command(
                "/usr/bin/script",
                "--quiet",
                "--return",
                "--command",
                String.join(" ", command.command()),
                "/dev/null");

        assertThat(Shell.run(command).check())
                .containsSubsequence("Listing Nodes", "Reading the cloud: 0 of 1", "\r\u001b[K", "Plan for 1 node");
    }

    @Test
    void theGuidesJobRunsWithTheGuidesRole() {
        useOwnCluster();
        machine("gpu");
        admin().apply(Scratch.read(Project.path("manifests/preview/rbac.yaml")));
        Path kubeconfig = admin().access()
                .kubeconfig("{token: " + admin().access().token() + ", as: ci, as-groups: [rolecall-preview]}");
        Launch ci = operator().env("KUBECONFIG", kubeconfig.toString());
        admin().awaitAccess(true, "ci", "rolecall-preview", "list", "daemonsets.apps");
        ci.run("check", "--installed").check();
        assertThat(ci.run("status").err()).doesNotContain("may not");

        Path checkout = Scratch.directory("checkout");
        Scratch.write(checkout.resolve("rolecall.yaml"), GPU_RULES);
        Scratch.write(
                checkout.resolve("rolecall.cases.yaml"),
                "cases: [{name: gpu, tags: {node-role: gpu}, expect: {roles: [gpu]}}]");
        String script = YamlFile.load(Project.path("docs/examples/preview.yaml"))
                .at("/jobs/preview/steps")
                .valueStream()
                .toList()
                .getLast()
                .path("run")
                .asString();
        ProcessBuilder job = ci.env("PATH", Project.distribution().resolve("bin") + ":/usr/bin:/bin")
                .env("GITHUB_STEP_SUMMARY", "summary")
                .command()
                .command("/bin/bash", "-e", "-c", script)
                .directory(checkout.toFile());

        Shell.run(job).check();
        assertThat(checkout.resolve("summary"))
                .content()
                .contains("+ taint " + GPU_TAINT)
                .doesNotContain("not checked");
        machine("not a role");
        assertThat(Shell.run(job).exit()).isEqualTo(1);
    }
}
