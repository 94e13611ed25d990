package io.rolecall.cloud.azure;

import io.rolecall.cloud.Answer;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Tags;
import io.rolecall.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What is kept of Resource Manager's description of a machine.
 *
 * @param tags its own or, in a uniform scale set, the set's
 * @param scaleSetId the scale set's resource id, in either orchestration mode
 */
record ApiMachine(
        MachineId id,
        Machine machine,
        Tags tags,
        Optional<String> scaleSetId,
        Set<String> names,
        Set<MissingCapability> lacks) {
    /** Empty if the item has no usable id. A uniform set holds some of its instances' properties itself. */
    static Optional<ApiMachine> parse(JsonNode item, Optional<JsonNode> uniformSet) {
        String resourceId = Json.text(item, "id");
        MachineId id = MachineId.parse("azure://" + resourceId).orElse(null);
        if (id == null) {
            return Optional.empty();
        }
        JsonNode properties = item.path("properties");
        JsonNode owner = uniformSet.orElse(item);
        String size = Stream.of(
                        item.at("/properties/hardwareProfile/vmSize"), item.at("/sku/name"), owner.at("/sku/name"))
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .findFirst()
                .orElse("");
        Machine machine = ComputeDocument.machine(
                resourceId,
                Json.text(owner, "location"),
                item.at("/zones/0").stringValue(""),
                Json.text(properties, "vmId"),
                size,
                Text.pieces(id.resourceGroup(), "/").get(1),
                Json.text(
                        uniformSet
                                .map(set -> set.at("/properties/virtualMachineProfile"))
                                .orElse(properties),
                        "priority"));
        Optional<String> scaleSetId = id.uniformSetPath()
                .or(() -> Optional.of(Json.text(properties.path("virtualMachineScaleSet"), "id"))
                        .filter(text -> text.startsWith("/")));
        // A scale set's Node has the computer's name. A plain VM's may have the VM's own.
        Set<String> names = Stream.of(
                        Json.text(properties.path("osProfile"), "computerName"), scaleSetId.isEmpty() ? id.name() : "")
                .filter(name -> !name.isEmpty())
                .map(Text::lowerAscii)
                .collect(Collectors.toUnmodifiableSet());
        return Optional.of(new ApiMachine(
                id,
                machine,
                Tags.of(Cloud.AZURE, Json.strings(owner.path("tags"))),
                scaleSetId,
                names,
                lacks(owner.path("identity"))));
    }

    private static Set<MissingCapability> lacks(JsonNode identity) {
        String type = Json.text(identity, "type");
        if (List.of("", "None").contains(type)) {
            return Set.of(MissingCapability.IDENTITY);
        }
        return !type.contains("SystemAssigned")
                        && identity.path("userAssignedIdentities").size() > 1
                ? Set.of(MissingCapability.DEFAULT_IDENTITY)
                : Set.of();
    }

    /** Everything but the group's tags. */
    Facts facts() {
        return Facts.unread(Optional.of(Cloud.AZURE))
                .withMachine(new Reading.Known<>(machine, ResourceManager.NAME))
                .withWarming(Answer.NOT_WARMING.reading())
                .withTags(new Reading.Known<>(tags, ResourceManager.NAME))
                .withGroup(new Reading.Known<>(scaleSetId.map(ComputeDocument::nameIn), ResourceManager.NAME));
    }
}
