package io.rolecall.cli.preview;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.scheduling.NodeTransition;
import io.rolecall.core.scheduling.RunningPod;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a plan means for the pods that are running. */
public sealed interface PodImpact {
    default List<AffectedPod> affected() {
        return this instanceof Checked checked ? checked.pods() : List.of();
    }

    /** The plan changes nothing that a pod depends on. */
    record None() implements PodImpact {}

    record NotChecked(String reason) implements PodImpact {}

    /**
     * The pods have been judged.
     *
     * @param uncertainNodes how many nodes were weighed as homes for pods though a rule is undecided there
     * @param sawDaemonSets whether the DaemonSets could be listed, which alone have their pods' node affinity
     */
    record Checked(List<AffectedPod> pods, int uncertainNodes, boolean sawDaemonSets) implements PodImpact {
        public List<String> caveats() {
            List<String> caveats = new ArrayList<>();
            if (uncertainNodes > 0 && pods.stream().anyMatch(pod -> pod.harm().displaced() && !pod.stranded())) {
                caveats.add(Text.count(uncertainNodes, "node")
                        + " with an undecided rule may change more than is assumed here");
            }
            if (!sawDaemonSets) {
                caveats.add(
                        "these credentials may not list DaemonSets, so any that choose their nodes by affinity may lose pods too");
            }
            return caveats;
        }
    }

    /** A pod that a change bears on. It is stranded if no node would take it once the whole fleet has changed. */
    record AffectedPod(RunningPod pod, NodeTransition.Harm harm, boolean stranded) {
        public String name() {
            return pod.workload().name();
        }

        /** The rest of a sentence about it. */
        public String fate() {
            return (harm.evicted() ? "is evicted" : "keeps running for now")
                    + (stranded ? ", and would have no other node" : "");
        }

        public String cause() {
            return Stream.concat(
                            harm.taints().stream()
                                    .map(taint -> "it does not tolerate "
                                            + taint.key().with(taint.value())),
                            harm.losesSelection()
                                    ? Stream.of("its node stops matching its selector")
                                    : Stream.<String>empty())
                    .collect(joining(", and "));
        }
    }
}
