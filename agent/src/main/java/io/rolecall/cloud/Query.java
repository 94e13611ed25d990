package io.rolecall.cloud;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.RuleSet;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A request for the facts of a Node's machine.
 *
 * @param providerId text that the Node's kubelet chose, which has to be validated before it goes into a request
 * @param created when the Node registered
 * @param cloud empty if nothing tells which cloud the Node is in
 * @param gated whether the Node has the gate. The warm-pool state matters to no other Node.
 * @param needs the sources that are needed, given the machine's metadata. Any other is read only if it costs no request.
 * @param tags the tags that are read. A source whose tags may hold secrets gives no others.
 * @param ownAccountOnly whether the machine must be in the caller's own account. That matters where a machine in anyone's
 *     account can have any name, and can be made readable to the caller.
 */
public record Query(
        String nodeName,
        String providerId,
        Instant created,
        Optional<Cloud> cloud,
        boolean gated,
        Function<Facts, Set<Source>> needs,
        TagsRead tags,
        boolean ownAccountOnly) {
    /** A query about a Node whose providerID is believed. */
    public static Query of(
            NodeState node, Optional<Cloud> cloud, RuleSet rules, TagsRead tags, Function<Facts, Set<Source>> needs) {
        return new Query(
                node.name(),
                node.providerId(),
                node.created(),
                cloud,
                rules.gate().isOn(node),
                needs,
                tags,
                false);
    }

    /** A query whose answer the verifier is going to check. {@code tags} must include those that it reads. */
    public static Query toVerify(
            NodeState node, Optional<Cloud> cloud, RuleSet rules, TagsRead tags, Verifier verifier) {
        return new Query(
                node.name(),
                node.providerId(),
                node.created(),
                cloud,
                rules.gate().isOn(node),
                facts -> verifier.needs(rules, facts, node),
                tags,
                !verifier.verify().pinsAccount());
    }

    /** A copy of this query that asks everything that would be asked if the Node had just joined. */
    public Query asIfGated() {
        return new Query(nodeName, providerId, created, cloud, true, needs, tags, ownAccountOnly);
    }

    /** The facts of a Node whose machine could not be read. */
    public Facts unknown(String reason) {
        return Facts.unread(cloud).afterFailure(reason);
    }
}
