package io.rolecall.lab.bench;

import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How soon the machines that join an Azure scale set are labelled, and how often the set is read. */
record ControllerScaleSetBench(ControllerRig rig) {
    void run(int size) {
        try (FakeAzure azure = new FakeAzure(Map.of());
                RunningAgent controller = Launch.on(azure)
                        .asController(rig.release().unbound())
                        .rules(ControllerRig.RULES)
                        .startController()) {
            azure.scaleSetTags.put("node-role", "pool0");
            ControllerRig.awaitLeading(controller);
            List<Double> millis = new ArrayList<>();
            Instant began = Instant.now();
            for (int i = 0; i < size; i++) {
                Duration wait = Duration.between(Instant.now(), began.plusMillis(500L * i));
                Unchecked.run(() -> Thread.sleep(Durations.max(wait, Duration.ZERO)));
                LabNode node = new LabNode(rig.admin(), "vm-" + i);
                String id = azure.launch(FakeAzure.Shape.UNIFORM, node.name(), Map.of())
                        .providerId();
                millis.add(rig.millisUntilRole(node.name(), () -> node.register(id, Map.of(), ControllerRig.GATE)));
            }
            Report.header("machines", "median until labelled, ms", "slowest, ms", "reads of the set", "throttled");
            Report.row(
                    size,
                    Report.median(millis),
                    Report.percentile(millis, 1),
                    azure.calls(FakeAzure::isScaleSetRead).size(),
                    azure.throttled());
        }
    }
}
