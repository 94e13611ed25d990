package io.rolecall.lab.cloud;

import java.util.Map;

/**
 * A machine that the fake's Resource Manager shows.
 *
 * @param name the VM's name or, in a uniform scale set, its instance id
 * @param tags its own, which may be edited at any time. In a uniform set they are the set's.
 */
public record AzureMachine(FakeAzure.Shape shape, String name, String computerName, Map<String, String> tags) {
    public String providerId() {
        return "azure://" + resourceId().replace("MC_Shop(EU)", "mc_shop(eu)");
    }

    String resourceId() {
        return (shape == FakeAzure.Shape.UNIFORM
                        ? FakeAzure.SCALE_SET
                        : FakeAzure.RESOURCE_GROUP + "/providers/Microsoft.Compute")
                + "/virtualMachines/" + name;
    }
}
