package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.LabNode;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The operator's commands on a cluster in controller mode. */
class ControllerCommandsIT extends ControllerScene {
    @Test
    void statusPlanAndCleanupFindTheInstalledController() {
        String namespace = install(GPU_RULES, "--set-string=controller.selector=fleet=" + fleet)
                .namespace();
        LabNode honest = machine("gpu", GATE);
        LabNode forger = member(unique("forger"), instanceOf(honest).providerId(), GATE);
        LabNode unselected = new LabNode(admin(), unique("other")).register();
        Launch command = operator().flags("--installed", "-n", namespace);
        assertThat(command.run("status", honest.name()).check()).contains("no controller");
        JsonNode plan = json(command.run("plan", "--all", "-o", "json"));
        assertThat(entry(plan, forger).path("changes"))
                .as("an installed controller implies --verify")
                .isEmpty();
        assertThat(entry(plan, unselected).path("served").asBoolean()).isFalse();
        assertThat(entry(json(operator().run("plan", selector, "--verify", "-o", "json")), forger)
                        .path("problems")
                        .toString())
                .contains("not bound");
        assertThat(entry(json(operator().run("plan", selector, "-o", "json")), forger)
                        .path("changes"))
                .isNotEmpty();

        RunningAgent controller = run(controller(GPU_RULES).env("ROLECALL_INSTANCE", namespace));
        awaitRight(controller, honest, "gpu");
        awaitProblem(controller, forger, "not bound");

        assertThat(command.run("status", honest.name(), "--exit-code").check()).containsPattern("right +gpu +lifted");
        assertThat(command.run("status", forger.name(), "--exit-code").exit()).isEqualTo(1);
        assertThat(command.run("status", unselected.name(), "--exit-code").check())
                .contains("not served");
        assertThat(command.run("plan", "--node", honest.name(), "--exit-code").exit())
                .isZero();
        assertThat(command.run("cleanup", selector, "--dry-run").err()).contains("the controller is at work");

        controller.child().terminate();
        assertThat(command.run("status", honest.name()).check()).contains("no controller");
        command.run("cleanup", selector).check();
        assertThat(honest.state()).isEmpty();
        assertThat(honest.taints()).isEmpty();
    }

    @Test
    void valuesThatChooseTheControllerArePreviewedAsItWouldApplyThem() {
        LabNode honest = machine("gpu");
        LabNode forger = member(unique("forger"), instanceOf(honest).providerId(), GATE);
        LabNode unselected = machine("gpu");
        unselected.label("skip", "");
        Launch command = operator()
                .flags(selector, "--values", Scratch.file("values.yaml", """
                mode: controller
                controller: {selector: "!skip"}
                config: {rules: [{name: role, onError: warn, roles: [$(tags.node-role)]}]}
                """).toString());

        JsonNode plan = json(command.run("plan", "-o", "json"));

        assertThat(entry(plan, honest).path("changes")).hasSize(1);
        assertThat(entry(plan, forger).path("changes")).isEmpty();
        assertThat(Json.text(entry(plan, forger), "unsettled")).contains("cannot yet remove taint");
        assertThat(entry(plan, unselected).path("served").asBoolean()).isFalse();
        assertThat(command.run("plan").out()).contains("would keep any gate");
    }

    @Test
    void keysThatAreLeftOnANodeOutsideTheSelectorAreReported() {
        String namespace =
                install(GPU_RULES, "--set-string=controller.selector=!skip").namespace();
        LabNode gpu = machine("gpu");
        controller(GPU_RULES)
                .env("ROLECALL_INSTANCE", namespace)
                .run("controller", "--once")
                .check();
        gpu.label("skip", "");

        Shell.Result status = operator().run("status", gpu.name(), "--installed", "-n", namespace, "--exit-code");

        assertThat(status.out()).contains("still has keys", "rolecall cleanup --node " + gpu.name());
        assertThat(status.exit()).isOne();
    }
}
