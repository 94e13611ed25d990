package io.rolecall.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.rules.Gate;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.lab.http.Tls;
import io.rolecall.support.Json;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Just enough of an apiserver to walk an agent through its start, so that a build needs no etcd. It tests nothing. */
final class TrainingApiserver extends FakeServer {
    static final String NODE = "training";

    private final ObjectNode node = Json.object();

    TrainingApiserver() {
        super(true);
        node.putObject("metadata")
                .put("name", NODE)
                .put("uid", "1")
                .put("resourceVersion", "1")
                .put("creationTimestamp", "2026-01-01T00:00:00Z")
                .putObject("labels")
                .put("kubernetes.io/os", "linux");
        ArrayNode taints = node.putObject("spec").put("unschedulable", false).putArray("taints");
        List.of(Gate.DEFAULT.taint(), "other")
                .forEach(key -> taints.addObject().put("key", key).put("effect", "NoSchedule"));
        node.putObject("status").putArray("images").addObject().put("sizeBytes", 1);
    }

    Path kubeconfig() {
        return Scratch.file("kubeconfig", """
                current-context: training
                contexts: [{name: training, context: {cluster: training, user: training}}]
                clusters: [{name: training, cluster: {server: "%s", certificate-authority: "%s"}}]
                users: [{name: training, user: {token: "training"}}]
                """.formatted(uri(), Tls.certificate()));
    }

    @Override
    protected synchronized Reply answer(Call call) {
        if (!call.parameter("watch").isEmpty()) {
            byte[] event =
                    (Json.write(Json.object().put("type", "MODIFIED").set("object", node)) + "\n").getBytes(UTF_8);
            return exchange -> {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(event);
                exchange.getResponseBody().flush();
                Reply.hang().send(exchange);
            };
        }
        if (call.method().equals("PATCH") && call.parameter("dryRun").isEmpty()) {
            Json.merge(node, Json.parseObject(call.body()).orElseThrow());
            node.withObjectProperty("metadata").put("resourceVersion", String.valueOf(calls().size() + 1));
            return Reply.json(200, node);
        }
        ObjectNode list = Json.object();
        list.putObject("metadata").put("resourceVersion", "1");
        list.putArray("items").add(node);
        return Reply.json(200, list);
    }
}
