package io.rolecall.cloud.azure;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Tags;
import io.rolecall.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * What the agent keeps of IMDS's compute document. The rest, which includes user data and keys, is dropped at once.
 *
 * @param tags empty if the document has no usable {@code tagsList}. Its {@code tags} string cannot be split safely.
 * @param scaleSetId the scale set's resource id, in either orchestration mode
 */
record ComputeDocument(Machine machine, Optional<Tags> tags, Optional<String> scaleSetId, String azEnvironment) {
    private static final Pattern RESOURCE_ID = Pattern.compile(
            "(?i)(?<resourceGroup>/subscriptions/[^/]+/resourceGroups/[^/]+)/providers/Microsoft\\.Compute/(?:(?<uniform>virtualMachineScaleSets/[^/]+)/)?virtualMachines/[^/]+");

    static ComputeDocument parse(String body) throws CloudException {
        JsonNode document = Json.parseObject(body).orElseGet(Json::object);
        String resourceId = Json.text(document, "resourceId");
        Matcher id = RESOURCE_ID.matcher(resourceId);
        // IMDS can answer 200 with blanks while the machine is still being set up.
        if (!id.matches()) {
            throw CloudException.failed(
                    Route.METADATA, "IMDS answered without the machine's resourceId; it will be asked again");
        }
        Machine machine = machine(
                resourceId,
                Json.text(document, "location"),
                Json.text(document, "zone"),
                Json.text(document, "vmId"),
                Json.text(document, "vmSize"),
                Json.text(document, "subscriptionId"),
                Json.text(document, "priority"));
        String scaleSet = id.group("uniform") != null
                ? resourceId.substring(0, id.end("uniform"))
                : Json.text(document.path("virtualMachineScaleSet"), "id");
        return new ComputeDocument(
                machine,
                tags(document.path("tagsList")),
                Optional.of(scaleSet).filter(text -> text.startsWith("/")),
                Json.text(document, "azEnvironment"));
    }

    /** The metadata that rules read, from the values that IMDS and Resource Manager both have. */
    static Machine machine(
            String resourceId,
            String location,
            String zone,
            String vmId,
            String size,
            String subscription,
            String priority) {
        String region = Text.lowerAscii(location);
        Map<String, String> fields = Map.of(
                "region", region,
                "zone", zone.isEmpty() ? "" : region + "-" + zone,
                "instanceId", vmId,
                "instanceType", size,
                "account", subscription,
                "lifecycle", List.of("spot", "low").contains(Text.lowerAscii(priority)) ? "spot" : "on-demand");
        return new Machine(fields, resourceId, Optional.empty());
    }

    static String nameIn(String resourceId) {
        return resourceId.substring(resourceId.lastIndexOf('/') + 1);
    }

    private static Optional<Tags> tags(JsonNode list) {
        Map<String, String> tags = new HashMap<>();
        for (JsonNode tag : list) {
            if (!tag.path("name").isString()) {
                return Optional.empty();
            }
            tags.put(Json.text(tag, "name"), Json.text(tag, "value"));
        }
        return list.isArray() ? Optional.of(Tags.of(Cloud.AZURE, tags)) : Optional.empty();
    }

    Optional<String> scaleSetName() {
        return scaleSetId.map(ComputeDocument::nameIn);
    }

    /** The resource that holds the machine's own tags. An instance of a uniform scale set has only the set's. */
    String taggedResource() {
        return parsedId().group("uniform") != null ? scaleSetId.orElseThrow() : machine.resource();
    }

    String resourceGroup() {
        return parsedId().group("resourceGroup");
    }

    private MatchResult parsedId() {
        return RESOURCE_ID.matcher(machine.resource()).results().findFirst().orElseThrow();
    }
}
