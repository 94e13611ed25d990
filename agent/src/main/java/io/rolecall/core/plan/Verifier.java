package io.rolecall.core.plan;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.UnsupportedNodeKind;
import io.rolecall.core.rules.Condition;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Verify;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Decides whether a Node is the instance that its providerID or its name leads to. No message quotes anything of that
 * instance, since the Node's kubelet can read the message and the instance may be another machine.
 *
 * @param pinned the cloud that the rules file names. Any other cloud is only what a kubelet says, until its Node is bound.
 */
public record Verifier(Verify verify, Optional<Cloud> pinned) {
    public static final String NO_NAMES_YET = "the cloud does not show the names of the Node's instance yet";

    public static final String NO_NETWORK_YET =
            "the Nodes that the cloud has shown do not tell which network is this cluster's; if that lasts, say which machines are its own with verify.instances";

    private static final String UNBOUND = "the Node is not bound to an instance, since ";

    /** Before the cloud has been asked. */
    public Binding pending() {
        return new Binding(Binding.State.UNKNOWN, Facts.unread(pinned));
    }

    public Binding unknown(String reason) {
        return new Binding(Binding.State.UNKNOWN, Facts.unread(pinned).afterFailure(reason));
    }

    public Binding refused(String reason) {
        return new Binding(Binding.State.REFUSED, Facts.unread(pinned).afterFailure(UNBOUND + reason));
    }

    /** Whether the rules need anything from the cloud for this Node. If they do not, it need not be bound. */
    public boolean isNeeded(RuleSet rules, NodeState node) {
        return !Needs.of(rules, pending().facts(), node).isEmpty();
    }

    /**
     * Whether the controller reconciles a Node at all. A kubelet could give itself the labels of a Windows or virtual node, so
     * those do not excuse it. Such a Node is left alone only while it has no gate, no record and no instance.
     *
     * @param isBound asked only if the answer depends on it
     */
    public boolean serves(RuleSet rules, NodeState node, BooleanSupplier isBound) {
        Optional<UnsupportedNodeKind> kind = UnsupportedNodeKind.of(node);
        if (kind.isEmpty()
                || rules.gate().isOn(node)
                || node.ledger().installations().stream()
                        .anyMatch(owner -> Ledger.belongsTo(rules.installation(), owner))) {
            return true;
        }
        // Where the rules take nothing from the cloud there is nothing to escape, and the cloud is not asked.
        return (isNeeded(rules, node) && !pinned.equals(Optional.of(Cloud.NONE)))
                ? isBound.getAsBoolean()
                : kind.get() == UnsupportedNodeKind.WINDOWS;
    }

    /** What the rules need, and what it takes to check the instance. */
    public Set<Source> needs(RuleSet rules, Facts facts, NodeState node) {
        Set<Source> needs = EnumSet.noneOf(Source.class);
        needs.addAll(Needs.of(rules, facts, node));
        if (verify.readsTags()) {
            needs.addAll(List.of(Source.TAGS, Source.GROUP_TAGS));
        }
        return needs;
    }

    /**
     * The networks of those of the instances that have the Node's name, for the {@link NetworkVote}. There are none if
     * {@code verify.instances} is given, since that then says which machines are the cluster's.
     */
    public Set<String> networksOf(NodeState node, List<Instance> candidates) {
        return candidates.stream()
                .filter(instance -> isHeldToNetwork(instance) && verify.names().accept(node.name(), instance.names()))
                .map(Instance::network)
                .collect(toUnmodifiableSet());
    }

    private boolean isHeldToNetwork(Instance instance) {
        return verify.instances().isEmpty() && !instance.network().isEmpty();
    }

    /**
     * Checks the Node's claim.
     *
     * @param candidates at least one instance, and several if they share the Node's name
     * @param clusterNetwork the winner of the {@link NetworkVote}
     */
    public Binding bind(NodeState node, List<Instance> candidates, Optional<String> clusterNetwork) {
        List<Binding> verdicts = candidates.stream()
                .map(instance -> check(node, instance, clusterNetwork))
                .toList();
        List<Binding> possible = verdicts.stream()
                .filter(each -> each.state() != Binding.State.REFUSED)
                .toList();
        if (possible.size() > 1) {
            return refused(
                    "several instances have its name; tell this cluster's apart with verify.instances, or give the Node a providerID");
        }
        return (possible.isEmpty() ? verdicts : possible).getFirst();
    }

    private Binding check(NodeState node, Instance instance, Optional<String> clusterNetwork) {
        // With cloud none there is no instance, and so nothing that a Node could gain by lying.
        if (pinned.equals(Optional.of(Cloud.NONE))) {
            return new Binding(Binding.State.BOUND, instance.facts());
        }
        if (instance.names().isEmpty() && verify.names() != Verify.Names.OFF) {
            return unknown(NO_NAMES_YET);
        }
        if (!verify.names().accept(node.name(), instance.names())) {
            return refused(
                    Verify.Names.HOST.accept(node.name(), instance.names())
                            ? "its name has another domain than the instance's; if your nodes are named so, set verify.names to host"
                            : "its name is not one that the cloud gives the instance that it claims to be (verify.names); its providerID may be forged");
        }
        if (isHeldToNetwork(instance) && !clusterNetwork.equals(Optional.of(instance.network()))) {
            return clusterNetwork.isEmpty()
                    ? unknown(NO_NETWORK_YET)
                    : refused(
                            "the instance that it claims to be is in another network than most of the Nodes, and may be another cluster's; if this cluster spans several networks, or resource groups on Azure, say which machines are its own with verify.instances");
        }
        Optional<String> doubt = Optional.empty();
        for (Condition condition : verify.instances()) {
            String subject = condition instanceof Condition.Matches matches
                    ? matches.variable().describe()
                    : "its roles";
            switch (Match.all("verify", List.of(condition), new Inputs(instance.facts(), node), new GrantedRoles())) {
                case Match.No _ -> {
                    return refused("the instance that it claims to be does not meet verify.instances in " + subject
                            + "; it may be another cluster's");
                }
                case Match.Maybe maybe -> doubt = Optional.of(maybe.undecided().reason());
                case Match.Yes _ -> {}
            }
        }
        return doubt.map(reason -> unknown("verify.instances " + reason))
                .orElseGet(() -> new Binding(Binding.State.BOUND, instance.facts()));
    }
}
