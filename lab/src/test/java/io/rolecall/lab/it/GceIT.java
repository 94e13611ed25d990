package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Scratch;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cloud.GceInstance;
import io.rolecall.lab.cluster.LabNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The packaged agent, commands and controller on Compute Engine. */
class GceIT extends ControllerScene {
    /** These would copy every attribute that they could reach. */
    private static final String GREEDY_RULES = """
            version: 1
            permit: {labels: ["*"], annotations: [example.com/*]}
            rules:
              - {name: role, roles: [$(tags.node-role)]}
              - {name: glob, forEach: {tags: ["*", kube-env]}, annotations: {"example.com/$(tag.name)": $(tag.value)}}
              - {name: regex, forEach: {tags: [{regex: ".*"}]}, labels: {"example.com/$(tag.name)": $(tag.value)}}
              - {name: imports, import: {labelPrefix: kube-, taintPrefix: ssh-}}
              - {name: more-imports, import: {labelPrefix: startup-, taintPrefix: user-}}
              - {name: near-miss, roles: [$(tags.kube_env)]}
            """;

    private final FakeGce gce = own(new FakeGce(Map.of("node-role", "worker")));

    private Launch away() {
        return Launch.awayFrom(gce).env("KUBECONFIG", admin().kubeconfig().toString());
    }

    private Launch signedIn() {
        return away().env("GOOGLE_APPLICATION_CREDENTIALS", FakeGce.loginFile().toString());
    }

    private Launch controllerOnGce(String rules) {
        return Launch.on(gce).asController(installed().unbound()).rules(rules).flags(selector);
    }

    @Test
    void aPlantedSecretReachesNothingEvenUnderWideGlobsAndImports() {
        useOwnRelease(GREEDY_RULES);
        install(GREEDY_RULES);
        node = member(unique("gke"), gce.providerId(), GATE);
        GceInstance other = gce.launch(unique("gke"), Map.of("node-role", "gpu"));
        LabNode controlled = member(other.name, other.providerId(), GATE);
        Launch inPod = launch(gce).rules(GREEDY_RULES);
        Launch laptop = signedIn().rules(GREEDY_RULES).flags(selector);
        List<Object> seen = new ArrayList<>();

        for (String format : List.of("text", "json")) {
            Stream.of("facts", "plan")
                    .forEach(command -> Stream.of(inPod, laptop)
                            .forEach(launch ->
                                    seen.add(launch.run(command, "-o", format).check())));
        }
        seen.add(inPod.run("run", "--once"));
        RunningAgent controller = run(controllerOnGce(GREEDY_RULES).flags("--log-format=json"));
        awaitRight(controller, controlled, "gpu");
        controller.await("the Event is there", () -> !controlled.changeEvents().isEmpty());
        seen.add(controller.log());
        Stream.of(node, controlled)
                .forEach(each -> seen.addAll(List.of(each.get(), each.changeEvents(), each.warnings())));

        assertThat(node.labels())
                .as("the globs do take other attributes")
                .containsEntry("example.com/node-role", "worker");
        assertThat(seen.toString()).doesNotContain(GceInstance.SECRET);
        assertThat(gce.calls(FakeGce::isAttributeRead))
                .extracting(call -> call.path().replaceFirst(".*/", ""))
                .doesNotContainAnyElementsOf(GceInstance.SECRET_ATTRIBUTES);
    }

    @Test
    void aSnapshotHasNoUnreadAttributeAndIsNotUsedForRulesThatReadMore() {
        gce.self.attributes.put("team", "unreadValue");
        member(unique("gke"), gce.providerId());
        String snapshot = signedIn().run("facts", selector, "-o", "json").check();
        Launch offline = away().flags(
                        selector,
                        "--facts",
                        Scratch.file("facts.json", snapshot).toString());

        assertThat(snapshot).doesNotContain("unreadValue", "team", "kube-env");
        assertThat(offline.run("plan").check()).contains("+ label " + ROLE + "worker=");
        assertThat(offline.rules("version: 1\nrules: [{name: t, roles: [$(tags.team)]}]")
                        .run("plan")
                        .out())
                .contains("only the tags that other rules read");
    }

    @Test
    void aSnapshotIsNotUsedForOtherOriginsOfTagsNorToTellWhichProjectIsTheClusters() {
        member(gce.self.name, gce.providerId());
        Path snapshot = Scratch.file(
                "facts.json", signedIn().run("facts", selector, "-o", "json").check());
        Supplier<Launch> offline = () -> away().flags(selector, "--facts", snapshot.toString());

        assertThat(offline.get()
                        .rules(GPU_RULES + "gce: {tags: labels}")
                        .run("plan")
                        .out())
                .contains("the snapshot's tags are the machine's attributes");
        assertThat(offline.get().run("plan", "--verify").out()).contains("which account is this cluster's");
    }

    @Test
    void aPatternForTheProjectDoesNotLetInAStrangersProjectThatFitsIt() {
        GceInstance lookalike = gce.launch(unique("lookalike"), Map.of("node-role", "vault"));
        lookalike.project = "shop-evil";
        LabNode forger = member(lookalike.name, lookalike.providerId(), GATE);

        RunningAgent controller =
                run(controllerOnGce(GPU_RULES + "verify: {instances: {metadata: {account: \"shop-*\"}}}"));

        awaitProblem(controller, forger, "not known to be this cluster's");
        assertThat(forger.hasRole("vault")).isFalse();
    }

    @Test
    void theControllerBindsByNameWithinItsOwnProjectOrTheOneThatVerifyNames() {
        GceInstance vault = gce.launch(unique("vault"), Map.of("node-role", "vault"));
        GceInstance abroad = gce.launch(unique("abroad"), Map.of("node-role", "vault"));
        abroad.project = "someone-elses";
        LabNode honest = member(vault.name + ".europe-west1-b.c.shop-prod.internal", vault.providerId(), GATE);
        LabNode forger = member(unique("forger"), vault.providerId(), GATE);
        LabNode foreigner = member(abroad.name, abroad.providerId(), GATE);

        RunningAgent controller = run(controllerOnGce(GPU_RULES));
        awaitRight(controller, honest, "vault");
        awaitProblem(controller, forger, "may be forged");
        awaitProblem(controller, foreigner, "not known to be this cluster's");
        assertThat(List.of(forger, foreigner)).allMatch(each -> each.isGated() && !each.hasRole("vault"));
        assertThat(gce.calls(call -> call.path().contains(abroad.project))).isEmpty();
        controller.child().terminate();

        awaitRight(
                run(controllerOnGce(GPU_RULES + "verify: {instances: {metadata: {account: someone-elses}}}")),
                foreigner,
                "vault");
    }

    @Test
    void withLabelsAloneNoAttributeIsEvenSent() {
        gce.self.labels.put("node-role", "gpu");
        member(unique("gke"), gce.providerId());

        assertThat(signedIn()
                        .rules(GPU_RULES + "gce: {tags: labels}")
                        .run("plan", selector)
                        .check())
                .contains("+ taint " + GPU_TAINT);
        assertThat(gce.calls(FakeGce::isCompute))
                .singleElement()
                .matches(call -> call.parameter("fields").matches("(?!.*metadata).+"));
    }
}
