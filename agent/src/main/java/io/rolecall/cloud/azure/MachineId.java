package io.rolecall.cloud.azure;

import io.rolecall.core.node.Syntax;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The resource id in a Node's providerID. Each part has been validated, since it goes into a URL that gets a token.
 *
 * @param uniformSet the name of the scale set, if it is a uniform one. A flexible set's machines have plain VMs' ids.
 * @param name the VM's name or, in a uniform set, its instance id
 */
record MachineId(String resourceGroup, Optional<String> uniformSet, String name) {
    private static final String COMPUTE = "/providers/Microsoft.Compute/";

    /** No name ends in a dot, so none can be ".." either. */
    private static final String NAME = "[\\p{L}\\p{N}_().-]{0,89}[\\p{L}\\p{N}_()-]";

    private static final Pattern FORM =
            Pattern.compile("(?i)azure:/{1,3}subscriptions/(?<subscription>[0-9a-z-]{1,40})/resourceGroups/(?<group>"
                    + NAME + ")/providers/Microsoft\\.Compute/(?:virtualMachineScaleSets/(?<set>" + NAME
                    + ")/)?virtualMachines/(?<name>" + NAME + ")");

    static Optional<MachineId> parse(String providerId) {
        Matcher id = FORM.matcher(providerId);
        return id.matches()
                ? Optional.of(new MachineId(
                        "/subscriptions/" + id.group("subscription") + "/resourceGroups/" + id.group("group"),
                        Optional.ofNullable(id.group("set")),
                        id.group("name")))
                : Optional.empty();
    }

    /** A machine of a uniform scale set is named after the set, and then has its instance id as six digits in base 36. */
    static Optional<MachineId> ofName(String subscription, String resourceGroup, String nodeName) {
        String name = Syntax.firstLabel(nodeName);
        Matcher member = Pattern.compile("(.+)(00[0-9a-z]{4})").matcher(name);
        return parse("azure:///subscriptions/" + subscription + "/resourceGroups/" + resourceGroup + COMPUTE
                + (member.matches()
                        ? "virtualMachineScaleSets/" + member.group(1) + "/virtualMachines/"
                                + Integer.parseInt(member.group(2), 36)
                        : "virtualMachines/" + name));
    }

    /** The plain VM of the same resource group that has this Node's name. */
    MachineId plainVmNamed(String nodeName) {
        return new MachineId(resourceGroup, Optional.empty(), Syntax.firstLabel(nodeName));
    }

    Optional<String> uniformSetPath() {
        return uniformSet.map(this::scaleSetPath);
    }

    String scaleSetPath(String scaleSet) {
        return resourceGroup + COMPUTE + "virtualMachineScaleSets/" + scaleSet;
    }

    /** The list that has this machine and its neighbours. */
    String listPath() {
        return uniformSetPath()
                .map(set -> set + "/virtualMachines")
                .orElse(resourceGroup + COMPUTE + "virtualMachines");
    }

    String path() {
        return listPath() + "/" + name;
    }

    /** Azure's names are the same in any case. */
    String key() {
        return name.toLowerCase(Locale.ROOT);
    }
}
