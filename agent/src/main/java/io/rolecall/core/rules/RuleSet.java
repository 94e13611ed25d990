package io.rolecall.core.rules;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import java.util.List;
import java.util.Optional;

/**
 * The part of a rules file that a plan depends on.
 *
 * @param installation the installation of Rolecall that applies these rules, whose name goes on what it records
 * @param safety empty if every change is made at once
 */
public record RuleSet(
        List<Rule> rules, Permit permit, Gate gate, String roleValue, String installation, Optional<Safety> safety) {
    public static final String DEFAULT_INSTALLATION = "rolecall";

    /** The settings of {@code safety}. Where it is off, the defaults still tell, for example, whether a Node is young. */
    public Safety safetyOrDefault() {
        return safety.orElse(Safety.DEFAULT);
    }

    public RuleSet withRules(List<Rule> replacement) {
        return new RuleSet(replacement, permit, gate, roleValue, installation, safety);
    }

    public RuleSet withInstallation(String name) {
        return new RuleSet(rules, permit, gate, roleValue, name, safety);
    }

    /**
     * Whether a key with this value is of a sort that only rules would give to a node's replacement. Control-plane roles come from
     * the cluster's installer, gates from the kubelet, and the taints that tell a node's condition from Kubernetes itself.
     */
    public boolean isExpectedFromRules(Key key, String value) {
        boolean isTransient = key instanceof Key.Taint
                && (key.name().startsWith("node.kubernetes.io/")
                        || key.name().startsWith("node.cloudprovider.kubernetes.io/"));
        return permit.refusal(key).isEmpty()
                && !Roles.isControlPlane(key, value)
                && !gate.is(key)
                && !Gate.DEFAULT.is(key)
                && !isTransient;
    }
}
