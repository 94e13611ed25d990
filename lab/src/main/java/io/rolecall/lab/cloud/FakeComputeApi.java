package io.rolecall.lab.cloud;

import io.rolecall.json.Json;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** Compute's machines and scale sets, singly and in lists. Its pages are short. */
record FakeComputeApi(FakeAzure azure) {

    Reply answer(Call call) {
        String path = call.path();
        if (path.equalsIgnoreCase(FakeAzure.SCALE_SET)) {
            ObjectNode set = resource(FakeAzure.SCALE_SET, azure.scaleSetTags);
            set.putObject("sku").put("name", FakeAzure.SIZE);
            set.putObject("properties").putObject("virtualMachineProfile").put("priority", "Regular");
            return Reply.json(200, set);
        }
        if (!path.endsWith("/virtualMachines")) {
            return azure.all().stream()
                    .filter(machine -> machine.resourceId().equalsIgnoreCase(path))
                    .findFirst()
                    .map(machine -> Reply.json(200, describe(machine)))
                    .orElseGet(() -> FakeAzure.error(404, "ResourceNotFound"));
        }
        List<AzureMachine> listed = azure.all().stream()
                .filter(machine -> machine.resourceId().equalsIgnoreCase(path + "/" + machine.name()))
                .toList();
        int start = call.parameter("skip").isEmpty() ? 0 : Integer.parseInt(call.parameter("skip"));
        ObjectNode page = Json.object();
        listed.stream().skip(start).limit(azure.pageSize).map(this::describe).forEach(page.putArray("value")::add);
        if (start + azure.pageSize < listed.size()) {
            page.put(
                    "nextLink",
                    azure.uri() + call.uri().getRawPath() + "?api-version=2025-04-01&skip=" + (start + azure.pageSize));
        }
        return Reply.json(200, page);
    }

    private ObjectNode describe(AzureMachine machine) {
        boolean uniform = machine.shape() == FakeAzure.Shape.UNIFORM;
        ObjectNode item = resource(machine.resourceId(), uniform ? Map.of("stale", "copy") : machine.tags());
        item.putArray("zones").add("2");
        ObjectNode properties = item.putObject("properties").put("vmId", FakeAzure.VM_ID);
        properties.putObject("osProfile").put("computerName", machine.computerName());
        // A uniform set's instance has an empty hardware profile, and its size in its sku.
        ObjectNode hardware = properties.putObject("hardwareProfile");
        if (uniform) {
            item.putObject("sku").put("name", FakeAzure.SIZE);
        } else {
            hardware.put("vmSize", FakeAzure.SIZE);
        }
        if (machine.shape() == FakeAzure.Shape.FLEXIBLE) {
            properties.putObject("virtualMachineScaleSet").put("id", FakeAzure.SCALE_SET);
        }
        return item;
    }

    private ObjectNode resource(String id, Map<String, String> tags) {
        ObjectNode resource = Json.object().put("id", id).put("location", "westeurope");
        tags.forEach(resource.putObject("tags")::put);
        if (azure.hasIdentity) {
            ObjectNode identity = resource.putObject("identity")
                    .put("type", azure.userIdentities > 0 ? "UserAssigned" : "SystemAssigned");
            IntStream.range(0, azure.userIdentities)
                    .forEach(i -> identity.withObjectProperty("userAssignedIdentities")
                            .putObject("/identities/" + i));
        }
        return resource;
    }
}
