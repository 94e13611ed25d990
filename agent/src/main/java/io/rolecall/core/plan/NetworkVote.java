package io.rolecall.core.plan;

import io.rolecall.core.node.NodeState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds out which network is the cluster's: the one that most of its Nodes' instances are in. A kubelet can name an instance in another
 * network, but it has only its own vote. Of two networks with as many votes, the one with the oldest Node wins.
 */
public final class NetworkVote {
    private record Tally(int votes, Instant oldest) implements Comparable<Tally> {
        static final Tally NONE = new Tally(0, Instant.MAX);

        Tally plus(Tally other) {
            return new Tally(votes + other.votes, oldest.isBefore(other.oldest) ? oldest : other.oldest);
        }

        @Override
        public int compareTo(Tally other) {
            return votes != other.votes ? Integer.compare(votes, other.votes) : other.oldest.compareTo(oldest);
        }
    }

    private final Map<String, Tally> tallies = new HashMap<>();
    private Tally unanswered = Tally.NONE;

    /** A Node that was found by its name may be any of several instances, and votes for the network of each. */
    public void add(NodeState node, Set<String> networks) {
        networks.forEach(network -> tallies.merge(network, new Tally(1, node.created()), Tally::plus));
    }

    /**
     * Notes a Node about which the cloud has not answered, and which may be in any network. A gated one could not break a tie, or a
     * Node that names a region which never answers would keep the only other from being served.
     */
    public void addUnanswered(NodeState node, boolean isGated) {
        unanswered = unanswered.plus(new Tally(1, isGated ? Instant.MAX : node.created()));
    }

    /** The network that wins however the unanswered Nodes turn out to vote, if one does. */
    public Optional<String> winner() {
        List<Map.Entry<String, Tally>> ranked = tallies.entrySet().stream()
                .sorted(Map.Entry.<String, Tally>comparingByValue().reversed())
                .toList();
        Tally leader = ranked.isEmpty() ? Tally.NONE : ranked.getFirst().getValue();
        Tally rival = ranked.size() > 1 ? ranked.get(1).getValue() : Tally.NONE;
        return leader.compareTo(rival.plus(unanswered)) > 0
                ? Optional.of(ranked.getFirst().getKey())
                : Optional.empty();
    }
}
