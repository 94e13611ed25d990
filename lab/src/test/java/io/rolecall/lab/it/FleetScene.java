package io.rolecall.lab.it;

import io.rolecall.json.Json;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.LabNode;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The base of the tests of commands that cover a fleet. Each test's Nodes carry a label of their own, to select them by. */
abstract class FleetScene extends Scene {
    static final String GPU_TAINT = ROLE + "gpu=true:NoSchedule";
    static final String GPU_RULES = "version: 1\n" + NO_SAFETY + ROLE_RULE
            + "  - {name: dedicated, when: {roles: gpu}, taints: [\"" + GPU_TAINT + "\"]}\n";

    final String fleet = unique("fleet");
    final String selector = "--selector=fleet=" + fleet;

    LabNode member(String name, String providerId, String... taints) {
        return new LabNode(admin(), name).registerReady(providerId, Map.of("fleet", fleet), taints);
    }

    /** A ready Node on a new instance with this role tag, under the instance's own name. */
    LabNode machine(String role, String... taints) {
        Ec2Instance instance = aws.launch(Map.of("node-role", role));
        return member(instance.privateName, instance.providerId(), taints);
    }

    /** Has an agent apply the rules, as if it ran on a machine with this role tag. */
    void apply(String rules, LabNode target, String role) {
        try (FakeAws own = new FakeAws(Map.of("node-role", role))) {
            Launch.on(own)
                    .inPod(target.name(), release.agentOn(target.name()))
                    .rules(rules)
                    .run("run", "--once", "--instance", release.namespace())
                    .check();
        }
    }

    /** An operator's machine, with an administrator's kubeconfig and keys for the fake AWS. */
    Launch operator() {
        return Launch.awayFrom(aws)
                .withAwsKeys()
                .env("KUBECONFIG", admin().kubeconfig().toString());
    }

    static JsonNode json(Shell.Result result) {
        return Json.parseObject(result.out()).orElseThrow(() -> new AssertionError(result));
    }

    static JsonNode entry(JsonNode output, LabNode wanted) {
        return output.path("nodes")
                .valueStream()
                .filter(each -> Json.text(each, "name").equals(wanted.name()))
                .findFirst()
                .orElseThrow();
    }
}
