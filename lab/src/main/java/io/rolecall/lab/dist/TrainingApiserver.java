package io.rolecall.lab.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.ApiProxy;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.lab.http.Tls;
import io.rolecall.support.Json;
import tools.jackson.databind.JsonNode;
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
        node.putObject("spec")
                .put("unschedulable", false)
                .putArray("taints")
                .add(LabNode.taint(LabNode.GATE + ":NoSchedule"))
                .add(LabNode.taint("other:NoSchedule"));
        node.putObject("status").putArray("images").addObject().put("sizeBytes", 1);
    }

    Access access() {
        return Access.of(uri(), Tls.certificate(), "training");
    }

    @Override
    protected synchronized Reply answer(Call call) {
        if (ApiProxy.isWatch(call)) {
            byte[] event =
                    (Json.write(Json.object().put("type", "MODIFIED").set("object", node)) + "\n").getBytes(UTF_8);
            return exchange -> {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(event);
                exchange.getResponseBody().flush();
                Reply.hang().send(exchange);
            };
        }
        if (ApiProxy.isWrite(call)) {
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
