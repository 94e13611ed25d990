package io.rolecall.cloud.batch;

import io.rolecall.cloud.Lookup;
import io.rolecall.core.plan.NetworkVote;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.Gate;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/** The controller's running {@link NetworkVote}. Its winner stands until another network wins. For one thread at a time. */
final class ClusterNetwork {
    private final Verifier verifier;
    private final Gate gate;
    private Optional<String> winner = Optional.empty();
    private boolean isChallenged;

    ClusterNetwork(Verifier verifier, Gate gate) {
        this.gate = gate;
        this.verifier = verifier;
    }

    Optional<String> winner() {
        return winner;
    }

    /** Takes the cloud's answer about a machine as its vote. A failure leaves the vote as it was. */
    void note(TrackedMachine machine, Lookup lookup) {
        switch (lookup) {
            case Lookup.Found found -> {
                Set<String> networks = verifier.networksOf(machine.node, found.candidates());
                machine.networks = Optional.of(networks);
                isChallenged |=
                        !networks.isEmpty() && winner.filter(networks::contains).isEmpty();
            }
            case Lookup.Missing _ -> machine.networks = Optional.of(Set.of());
            case Lookup.Failed _ -> {}
        }
    }

    /** Counts again if there is no winner, or if a machine has turned up in another network. */
    void recount(Collection<TrackedMachine> machines) {
        if (isChallenged) {
            NetworkVote vote = new NetworkVote();
            machines.forEach(machine -> machine.networks.ifPresentOrElse(
                    networks -> vote.add(machine.node, networks),
                    () -> vote.addUnanswered(machine.node, gate.isOn(machine.node))));
            winner = vote.winner().or(() -> winner);
            isChallenged = winner.isEmpty();
        }
    }

    /** Whether the machine cannot be judged, since there is no winner yet. */
    boolean isAwaitedBy(TrackedMachine machine) {
        return winner.isEmpty() && !machine.networks.orElse(Set.of()).isEmpty();
    }
}
