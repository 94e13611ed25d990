package io.rolecall.lab.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.rolecall.lab.Await;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cluster.Kube;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;

/** What refused Nodes cost the controller. Someone else's policy refuses every patch of the Nodes that are there at the start, and is then removed. */
record ControllerRefusedBench(ControllerRig rig) {
    void run(int size) {
        String api = "/apis/admissionregistration.k8s.io/v1/";
        rig.admin().create(api + "validatingadmissionpolicies", """
                {"metadata": {"name": "refuse"}, "spec": {"validations": [{"expression": "!has(oldObject.spec.taints) || !oldObject.spec.taints.exists(t, t.key == 'refused')"}],
                  "matchConstraints": {"resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["nodes"]}]}}}
                """);
        rig.admin().create(api + "validatingadmissionpolicybindings", """
                {"metadata": {"name": "refuse"}, "spec": {"policyName": "refuse", "validationActions": ["Deny"]}}
                """);
        String first = rig.fleet()
                .createNodes(size, ControllerRig.SMALL_NODE, ControllerRig.GATE, "refused:NoSchedule")
                .getFirst();
        Await.until(
                "the policy is in force",
                () -> rig.admin()
                                .send("PATCH", Kube.NODES + "/" + first + "?dryRun=All", "{}")
                                .status()
                        != 200);
        Instant from = Instant.now().plusSeconds(20);
        Instant until = from.plusSeconds(40);
        try (RunningAgent controller = rig.startController()) {
            Unchecked.run(() -> Thread.sleep(Duration.between(Instant.now(), until)));
            Collection<Long> perSecond = rig.cluster().audit().all().stream()
                    .filter(request ->
                            request.at().isAfter(from) && request.at().isBefore(until))
                    .collect(groupingBy(request -> request.at().getEpochSecond(), counting()))
                    .values();
            double reported = controller.metric("rolecall_problems");
            int warnings = rig.admin()
                    .get("/api/v1/namespaces/default/events?fieldSelector=type%3DWarning")
                    .path("items")
                    .size();
            rig.reportNewNodes(size);
            int written = (int) controller.metric("rolecall_patches_total{outcome=\"applied\"}");
            long start = System.nanoTime();
            rig.admin().delete(api + "validatingadmissionpolicybindings/refuse");
            ControllerRig.awaitWrites(controller, written + size);
            System.out.println();
            Report.header(
                    "refused",
                    "reported",
                    "Warning Events",
                    "requests a second",
                    "in the busiest second",
                    "caught up after, s");
            Report.row(
                    size,
                    (int) reported,
                    warnings,
                    perSecond.stream().mapToLong(Long::longValue).sum() / 40.0,
                    Collections.max(perSecond),
                    (System.nanoTime() - start) / 1e9);
        }
    }
}
