package io.rolecall.core.facts;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A machine as its cloud's API shows it.
 *
 * @param names the names that the cloud gives it, in lower case. Nothing that runs on the machine can change them.
 * @param network the network that it is in, outside which another machine may well have the same name; empty if that is not known
 * @param onlyTagsThatAreRead whether tags that no rule reads have been left out, since they may hold secrets
 * @param lacks empty if the API did not show how the machine is set up
 */
public record Instance(
        Facts facts,
        Set<String> names,
        String network,
        boolean onlyTagsThatAreRead,
        Optional<Set<MissingCapability>> lacks) {
    /** A machine of which nothing is known but these facts. */
    public static Instance of(Facts facts) {
        return new Instance(facts, Set.of(), "", false, Optional.empty());
    }

    public Instance withFacts(Facts other) {
        return new Instance(other, names, network, onlyTagsThatAreRead, lacks);
    }

    /** The one machine that a Node is, among those that have its name. If there are several, its facts are unknown. */
    public static Instance only(List<Instance> candidates) {
        return candidates.size() == 1
                ? candidates.getFirst()
                : of(
                        Facts.unread(candidates.getFirst().facts().cloud())
                                .afterFailure(
                                        "several instances have the Node's name, as can happen across networks; give the Node a providerID"));
    }
}
