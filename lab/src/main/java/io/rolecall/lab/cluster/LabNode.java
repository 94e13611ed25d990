package io.rolecall.lab.cluster;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A Node with no kubelet behind it, as an operator sees and edits it. */
public record LabNode(Kube kube, String name) {
    public static final String GATE = "startup-taint.cluster-autoscaler.kubernetes.io/rolecall";
    public static final String ROLE = "node-role.kubernetes.io/";

    public String path() {
        return Kube.NODES + "/" + name;
    }

    /** Registers it as a kubelet would, with the gate. The apiserver adds the not-ready taint. */
    public LabNode register() {
        return register("", Map.of(), GATE + ":NoSchedule");
    }

    /** Each taint is {@code key[=value]:Effect}. */
    public LabNode register(String providerId, Map<String, String> labels, String... taints) {
        ObjectNode node = Json.object().put("apiVersion", "v1").put("kind", "Node");
        ObjectNode allLabels =
                node.putObject("metadata").put("name", name).putObject("labels").put("kubernetes.io/hostname", name);
        labels.forEach(allLabels::put);
        ArrayNode list = node.putObject("spec").put("providerID", providerId).putArray("taints");
        List.of(taints).forEach(taint -> list.add(taint(taint)));
        kube.create(Kube.NODES, Json.write(node));
        return this;
    }

    public JsonNode get() {
        return kube.get(path());
    }

    public Map<String, String> labels() {
        return Json.strings(get().path("metadata").path("labels"));
    }

    public boolean hasRole(String role) {
        return labels().containsKey(ROLE + role);
    }

    public List<String> taints() {
        return get().path("spec")
                .path("taints")
                .valueStream()
                .map(LabNode::format)
                .toList();
    }

    public boolean isGated() {
        return taints().stream().anyMatch(taint -> taint.startsWith(GATE));
    }

    /** The text of the agent's annotation; empty if there is none. */
    public String state() {
        return Json.text(get().path("metadata").path("annotations"), "rolecall.io/state");
    }

    /** The keys on the owned list. */
    public List<String> owned() {
        return Text.pieces(Json.text(get().path("metadata").path("annotations"), "rolecall.io/owned"), ",");
    }

    public List<String> problems() {
        return Json.parseObject(state())
                .orElseGet(Json::object)
                .path("problems")
                .valueStream()
                .map(problem -> Json.text(problem, "message"))
                .toList();
    }

    /** The messages of the Warning Events about it. */
    public List<String> warnings() {
        return events("Warning");
    }

    private List<String> events(String type) {
        return kube.get("/api/v1/namespaces/default/events?fieldSelector=type%3D" + type + ",involvedObject.name%3D"
                        + name)
                .path("items")
                .valueStream()
                .map(event -> Json.text(event, "message"))
                .toList();
    }

    /** Sets a label, or removes it if the value is null. */
    public void label(String key, @Nullable String value) {
        patchMetadata("labels", key, value);
    }

    public void annotate(String key, @Nullable String value) {
        patchMetadata("annotations", key, value);
    }

    public void addTaint(String taint) {
        editTaints(list -> list.add(taint(taint)));
    }

    public void removeTaint(String taint) {
        editTaints(list -> list.removeIf(each -> format(each).equals(taint)));
    }

    private void editTaints(Consumer<ArrayNode> edit) {
        Await.until("the taints of " + name + " are edited", () -> {
            ObjectNode node = (ObjectNode) get();
            ArrayNode taints = node.withObjectProperty("spec").withArrayProperty("taints");
            edit.accept(taints);
            ObjectNode patch = Json.object();
            patch.putObject("metadata").set("resourceVersion", node.at("/metadata/resourceVersion"));
            patch.putObject("spec").set("taints", taints);
            Kube.Response response = kube.send("PATCH", path(), Json.write(patch));
            return response.status() != 409 && response.check().isObject();
        });
    }

    private void patchMetadata(String section, String key, @Nullable String value) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject(section).put(key, value);
        kube.send("PATCH", path(), Json.write(patch)).check();
    }

    public static ObjectNode taint(String text) {
        int colon = text.lastIndexOf(':');
        String[] pair = text.substring(0, colon).split("=", 2);
        return Json.object()
                .put("key", pair[0])
                .put("value", pair.length > 1 ? pair[1] : "")
                .put("effect", text.substring(colon + 1));
    }

    private static String format(JsonNode taint) {
        String value = Json.text(taint, "value");
        return Json.text(taint, "key") + (value.isEmpty() ? "" : "=" + value) + ":" + Json.text(taint, "effect");
    }

    /** Registers it as a node that is ready, and so could take pods. */
    public LabNode registerReady(String providerId, Map<String, String> labels, String... taints) {
        register(providerId, labels, taints).removeTaint("node.kubernetes.io/not-ready:NoSchedule");
        return this;
    }

    /** The messages of the Normal Events about it. */
    public List<String> changeEvents() {
        return events("Normal");
    }
}
