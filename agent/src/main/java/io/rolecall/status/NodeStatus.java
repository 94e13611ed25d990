package io.rolecall.status;

import io.rolecall.core.Internal;
import io.rolecall.core.Text;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.safety.SafetyCheck;
import io.rolecall.fleet.PodTrouble;
import io.rolecall.kube.LeaderReport;
import io.rolecall.kube.LedgerCodec;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.Pods;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One row of {@code status}.
 *
 * @param agent whether an agent or the controller is at work for it; empty if that cannot be told
 * @param unserved why Rolecall does not serve it, if it does not
 * @param dryRun whether Rolecall only logs what it would change there
 * @param waiting the plans that have been put off there, one for each installation
 * @param lastChange the latest that any installation has on record
 * @param pause the reason, if it is paused
 * @param podTrouble under a dry run, why the pod that serves it is missing or not ready
 */
@Internal
public record NodeStatus(
        String name,
        Set<String> roles,
        boolean gated,
        Optional<Boolean> agent,
        List<Problem> problems,
        Map<Key, Ledger.Entry> owned,
        State state,
        Optional<String> unserved,
        boolean dryRun,
        boolean controllerMode,
        List<Waiting> waiting,
        Optional<History.LastChange> lastChange,
        Optional<String> pause,
        Optional<String> podTrouble) {

    /** Stands for the rule in a problem with the pod of the agent. */
    private static final String POD = "agent";

    private static final Problem ROLLING_OUT =
            new Problem("rollout", "a pod with earlier rules still serves it; wait for kubectl rollout status");

    /** A node's state in a word. Where several apply, the first is shown. A plan that has been put off counts as a problem. */
    public enum State {
        NO_AGENT,
        PROBLEM,
        GATED,
        RIGHT;

        public String word() {
            return Text.lowerAscii(name()).replace('_', ' ');
        }
    }

    public static NodeStatus of(NodeDocument document, StatusScope scope) {
        NodeState node = document.state();
        Service service = Service.of(node, scope);
        boolean gated = scope.gate().isOn(node);
        List<Problem> problems = problems(document, scope, service);
        Map<String, Waiting> waiting = new TreeMap<>(node.ledger().waiting());
        waiting.keySet().removeIf(owner -> !scope.covers(owner));
        Map<Key, Ledger.Entry> owned = new TreeMap<>(node.ledger().entries());
        owned.values().removeIf(entry -> !scope.covers(entry.instance()));
        State state = !service.atWork().orElseGet(() -> hasRecord(document, scope))
                ? State.NO_AGENT
                : !problems.isEmpty() || !waiting.isEmpty() ? State.PROBLEM : gated ? State.GATED : State.RIGHT;
        return new NodeStatus(
                node.name(),
                node.roles(),
                gated,
                service.atWork(),
                problems,
                owned,
                state,
                service.unserved(),
                service.unserved().isEmpty() && scope.isDryRunOn(node.name()),
                scope.isControllerMode(),
                List.copyOf(waiting.values()),
                lastChange(node, scope),
                isPaused(node, scope) ? node.instructions().pause() : Optional.empty(),
                service.podTrouble().map(PodTrouble.Unready::why));
    }

    private static Optional<History.LastChange> lastChange(NodeState node, StatusScope scope) {
        return node.ledger().histories().entrySet().stream()
                .filter(history -> scope.covers(history.getKey()))
                .flatMap(history -> history.getValue().lastChange().stream())
                .max(Comparator.comparing(History.LastChange::time));
    }

    private static boolean isPaused(NodeState node, StatusScope scope) {
        return Stream.concat(
                        Stream.of(Ledger.NO_INSTANCE),
                        node.ledger().instances().stream().filter(scope::covers))
                .anyMatch(installation -> SafetyCheck.isPaused(node, scope.gate(), installation));
    }

    /** Where no pod can be seen, this is the only sign that an agent has been at work. */
    private static boolean hasRecord(NodeDocument document, StatusScope scope) {
        Ledger ledger = document.state().ledger();
        return document.unreadable().isPresent()
                || (scope.installation().isPresent()
                        ? ledger.newer() || ledger.instances().stream().anyMatch(scope::covers)
                        : document.annotation(LedgerCodec.ANNOTATION) != null);
    }

    /** Those that only the pod or the controller's report shows come first, and then those on the Node's own record. */
    private static List<Problem> problems(NodeDocument document, StatusScope scope, Service service) {
        NodeState node = document.state();
        boolean gated = scope.gate().isOn(node);
        List<Problem> problems = new ArrayList<>(node.ledger().problems());
        problems.removeIf(problem -> !scope.covers(problem.instance()));
        if (node.ledger().newer()) {
            problems.addFirst(Problem.NEWER_STATE);
        }
        Set<Problem> unrecorded = new LinkedHashSet<>();
        document.unreadable().ifPresent(unrecorded::add);
        if (service.unserved().isEmpty()) {
            scope.reports().forEach(report -> unrecorded.addAll(report.problemsOf(node.name())));
        }
        // That the controller has yet to check a Node matters only if it would otherwise pass for right.
        if (gated || !problems.isEmpty()) {
            unrecorded.remove(LeaderReport.PENDING);
        }
        problems.removeIf(stored -> unrecorded.contains(stored.withInstance(Ledger.NO_INSTANCE)));
        problems.addAll(0, unrecorded);
        // An agent that cannot write to its Node cannot record that it has a problem, so it makes its pod unready.
        if (service.podTrouble().isPresent() && service.atWork().orElseThrow()) {
            problems.addFirst(new Problem(POD, service.podTrouble().get().why()));
        } else if (scope.pod(node.name()) == Pods.AgentPod.UNREADY && problems.isEmpty() && !gated) {
            problems.add(new Problem(POD, "its pod is not ready; its log says why"));
        }
        if (service.unserved().isEmpty() && scope.rollout().hasYetToReach(node.name())) {
            problems.add(ROLLING_OUT);
        }
        return problems;
    }

    public boolean isHeld() {
        return waiting.stream().anyMatch(Waiting::isHeld);
    }

    public boolean isWaiting() {
        return waiting.stream().anyMatch(plan -> !plan.isHeld());
    }

    /** The state as people are shown it. JSON has the four words of {@link State} alone, and further members for the rest. */
    @Internal
    public enum Summary {
        RIGHT,
        DRY_RUN,
        GATED,
        WAITING,
        HELD,
        PAUSED,
        NO_AGENT,
        NO_CONTROLLER,
        NOT_SERVED,
        PROBLEM;

        public String word() {
            return Text.lowerAscii(name()).replace('_', ' ');
        }
    }

    public Summary summary() {
        if (unserved.isPresent()) {
            return Summary.NOT_SERVED;
        }
        if (isDryRunAtWork()) {
            return Summary.DRY_RUN;
        }
        return pause.isPresent() && state != State.NO_AGENT
                ? Summary.PAUSED
                : switch (state) {
                    case NO_AGENT -> controllerMode ? Summary.NO_CONTROLLER : Summary.NO_AGENT;
                    case PROBLEM -> isHeld() ? Summary.HELD : isWaiting() ? Summary.WAITING : Summary.PROBLEM;
                    case GATED -> Summary.GATED;
                    case RIGHT -> Summary.RIGHT;
                };
    }

    private boolean isDryRunAtWork() {
        return dryRun
                && !agent.equals(Optional.of(false))
                && podTrouble.isEmpty()
                && problems.stream().noneMatch(problem -> problem.rule().equals(POD));
    }

    /**
     * Under a dry run, nothing on the Node tells whether it has what the rules ask for. A node that is not served needs attention
     * only if keys have been left on it.
     */
    public boolean needsAttention() {
        return unserved.isEmpty() ? dryRun || state != State.RIGHT : !owned.isEmpty();
    }
}
