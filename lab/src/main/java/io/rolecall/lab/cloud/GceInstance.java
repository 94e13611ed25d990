package io.rolecall.lab.cloud;

import io.rolecall.json.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.node.ObjectNode;

/** An instance of the fake Compute Engine. It may be edited at any time. Like a GKE node, it has secrets among its attributes. */
public final class GceInstance {
    /** In each of the attributes that hold secrets. */
    public static final String SECRET = "PLANTEDsecret";

    public static final List<String> SECRET_ATTRIBUTES =
            List.of("kube-env", "ssh-keys", "user-data", "startup-script", "windows-startup-script-ps1");

    public final String name;
    public final Map<String, String> attributes = new ConcurrentHashMap<>();
    public final Map<String, String> labels = new ConcurrentHashMap<>();
    public final List<String> networkTags = new CopyOnWriteArrayList<>();
    public volatile String project = FakeGce.PROJECT;
    public volatile String zone = "europe-west1-b";
    public volatile String network = "default";
    public volatile boolean spot;

    /** The access scope of its service account; empty if it has no account. */
    public volatile String scope = "cloud-platform";

    /** Whether a Spot VM says so by its provisioning model alone. */
    public volatile boolean onlyModelSaysSpot;

    GceInstance(String name) {
        this.name = name;
        SECRET_ATTRIBUTES.forEach(key -> attributes.put(key, SECRET));
    }

    public String providerId() {
        return "gce://" + project + "/" + zone + "/" + name;
    }

    /** An unsigned 64-bit number, too large for a long. */
    String id() {
        return Long.toUnsignedString(Long.MIN_VALUE | providerId().hashCode());
    }

    ObjectNode json(boolean withAttributes) {
        String zoneUrl = "https://www.googleapis.com/compute/v1/projects/" + project + "/zones/" + zone;
        ObjectNode json = Json.object()
                .put("id", id())
                .put("name", name)
                .put("zone", zoneUrl)
                .put("machineType", zoneUrl + "/machineTypes/" + FakeGce.MACHINE_TYPE);
        json.putArray("networkInterfaces")
                .addObject()
                .put(
                        "network",
                        "https://www.googleapis.com/compute/v1/projects/" + project + "/global/networks/" + network);
        json.putObject("scheduling")
                .put("preemptible", spot && !onlyModelSaysSpot)
                .put("provisioningModel", spot ? "SPOT" : "STANDARD");
        labels.forEach((key, value) -> json.withObjectProperty("labels").put(key, value));
        networkTags.forEach(tag ->
                json.withObjectProperty("tags").withArrayProperty("items").add(tag));
        if (!scope.isEmpty()) {
            json.putArray("serviceAccounts")
                    .addObject()
                    .putArray("scopes")
                    .add("https://www.googleapis.com/auth/" + scope);
        }
        if (withAttributes) {
            attributes.forEach((key, value) -> json.withObjectProperty("metadata")
                    .withArrayProperty("items")
                    .addObject()
                    .put("key", key)
                    .put("value", value));
        }
        return json;
    }
}
