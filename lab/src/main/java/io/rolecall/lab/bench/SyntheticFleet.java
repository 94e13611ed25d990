package io.rolecall.lab.bench;

import io.rolecall.json.Json;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills a cluster with Nodes and pods of a realistic size, whose machines are a fake's. No kubelet is behind them. */
record SyntheticFleet(Kube admin, FakeAws aws) {
    static final int POOLS = 20;
    private static final int WRITERS = 8;
    private static final int BYTES_PER_IMAGE = 230;

    /** One Node's JSON and its name. Its instance is tagged with one of the pools. */
    record Member(String name, String json) {}

    /** Launches an instance, and describes its Node without creating it. Most of a real Node's size is its list of images. */
    Member describe(int number, int bytes, String... taints) {
        Ec2Instance instance = aws.launch(
                Map.of("node-role", "pool" + number % POOLS, "Name", "shop-worker", "env", "prod", "team", "shop"));
        ObjectNode node = Json.object();
        ObjectNode labels = node.putObject("metadata")
                .put("name", instance.privateName)
                .putObject("labels")
                .put("kubernetes.io/hostname", instance.privateName)
                .put("kubernetes.io/os", "linux")
                .put("pool", "pool" + number % POOLS);
        IntStream.range(0, 20).forEach(i -> labels.put("feature.example.com/capability-" + i, "true"));
        ArrayNode taintList =
                node.putObject("spec").put("providerID", instance.providerId()).putArray("taints");
        Stream.of(taints).map(LabNode::taint).forEach(taintList::add);
        ArrayNode images = node.putObject("status").putArray("images");
        for (int i = 0; i < (bytes - 2500) / BYTES_PER_IMAGE; i++) {
            String image = "registry.example.com/shop/a-service-with-a-long-name-" + i;
            images.addObject()
                    .put("sizeBytes", 123_456_789)
                    .putArray("names")
                    .add(image + "@sha256:" + "%064x".formatted(i))
                    .add(image + ":1.2.3");
        }
        return new Member(instance.privateName, Json.write(node));
    }

    List<String> createNodes(int count, int bytes, String... taints) {
        String[] names = new String[count];
        inParallel(count, WRITERS, i -> {
            Member member = describe(i, bytes, taints);
            admin.create(Kube.NODES, member.json());
            names[i] = member.name();
        });
        return List.of(names);
    }

    /** On each node, one pod is a DaemonSet's and so is pinned there. The others belong to workloads that select a pool. */
    void createPods(List<String> nodes, int perNode) {
        admin.create("/api/v1/namespaces/default/serviceaccounts", "{\"metadata\": {\"name\": \"default\"}}");
        inParallel(nodes.size() * perNode, WRITERS, i -> {
            int node = i / perNode;
            boolean daemon = i % perNode == 0;
            String placement = daemon
                    ? "\"affinity\": {\"nodeAffinity\": {\"requiredDuringSchedulingIgnoredDuringExecution\": {\"nodeSelectorTerms\": [{\"matchFields\": [{\"key\": \"metadata.name\", \"operator\": \"In\", \"values\": [\"%s\"]}]}]}}}"
                            .formatted(nodes.get(node))
                    : "\"nodeSelector\": {\"pool\": \"pool%d\"}".formatted(node % POOLS);
            admin.create("/api/v1/namespaces/default/pods", """
                    {"metadata": {"name": "pod-%d", "labels": {"app": "shop"},
                                  "ownerReferences": [{"apiVersion": "apps/v1", "kind": "%s", "name": "%s", "uid": "1"}]},
                     "spec": {"nodeName": "%s", %s,
                              "containers": [{"name": "app", "image": "registry.example.com/shop/app:1.2.3", "ports": [{"containerPort": 8080}],
                                              "env": [{"name": "A", "value": "a"}, {"name": "B", "value": "b"}],
                                              "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}}}]}}
                    """.formatted(
                            i,
                            daemon ? "DaemonSet" : "ReplicaSet",
                            daemon ? "logs" : "app-" + node % POOLS + "-" + i % perNode,
                            nodes.get(node),
                            placement));
        });
    }

    static void inParallel(int count, int threads, IntConsumer work) {
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            IntStream.range(0, count)
                    .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), pool))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
