package io.rolecall.command.status;

import io.rolecall.cluster.ClusterSurvey;
import io.rolecall.cluster.PodTrouble;
import io.rolecall.cluster.Presence;
import io.rolecall.cluster.RolecallPod;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.kube.node.LedgerCodec;
import io.rolecall.kube.node.NodeDocument;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Works out each Node's row from what has been read. It makes no request.
 *
 * @param podTrouble gives what is wrong with the pod that serves a node. It is known only for a dry run, which leaves no record on the Node.
 */
record StatusJudge(
        ClusterSurvey survey, Gate gate, Function<String, Optional<PodTrouble.Unready>> podTrouble, Instant now) {
    private static final Duration FRESH_FOR = Duration.ofDays(1);

    /** The read of the tags that ends a wait takes a moment, and clocks differ. */
    private static final Duration OVERDUE_AFTER = Duration.ofSeconds(30);

    private static final Problem ROLLING_OUT = new Problem(
            Subject.Part.ROLLOUT, "a pod with earlier rules still serves it; wait for kubectl rollout status");
    private static final Problem POD_NOT_READY =
            new Problem(Subject.Part.AGENT, "its pod is not ready; its log says why");

    NodeStatus judge(NodeDocument document) {
        NodeState node = document.state();
        Optional<String> unserved = survey.whyNotServed(node, gate);
        boolean isServed = unserved.isEmpty();
        Optional<PodTrouble.Unready> trouble = isServed ? podTrouble.apply(node.name()) : Optional.empty();
        Presence presence = presence(node, isServed, trouble);
        boolean isAttended = presence == Presence.UNKNOWN ? hasRecord(document) : presence == Presence.AT_WORK;
        boolean dryRun = isServed && survey.isDryRunOn(node.name());

        List<Problem> problems = recordedAndReported(document, isServed);
        // An agent that cannot write to its Node cannot record that it has a problem, so it makes its pod unready.
        if (trouble.isPresent() && presence == Presence.AT_WORK) {
            problems.addFirst(new Problem(Subject.Part.AGENT, trouble.get().why()));
        } else if (isAgentUnready(node) && problems.isEmpty() && !gate.isOn(node)) {
            problems.add(POD_NOT_READY);
        }
        if (isServed && survey.hasEarlierRulesOn(node.name())) {
            problems.add(ROLLING_OUT);
        }
        Optional<String> otherVersion = isServed ? survey.otherVersionOn(node.name()) : Optional.empty();
        otherVersion.ifPresent(
                clause -> problems.addFirst(
                        new Problem(
                                Subject.Part.VERSION,
                                clause
                                        + ", so a pause or a hold may be ignored; wait for the rollout, or run rolecall doctor --installed")));

        List<String> installations = Stream.concat(
                        Stream.of(Ledger.NO_INSTALLATION),
                        node.ledger().installations().stream().filter(survey::covers))
                .distinct()
                .toList();
        NodeVerdict onNode = NodeVerdict.of(node, gate, installations, !problems.isEmpty());
        NodeVerdict verdict;
        if (!isServed) {
            verdict = NodeVerdict.NOT_SERVED;
        } else if (dryRun && presence != Presence.ABSENT && trouble.isEmpty() && !problems.contains(POD_NOT_READY)) {
            verdict = NodeVerdict.DRY_RUN;
        } else if (!isAttended) {
            verdict = survey.isControllerMode() ? NodeVerdict.NO_CONTROLLER : NodeVerdict.NO_AGENT;
        } else if (onNode == NodeVerdict.PAUSED && otherVersion.isPresent()) {
            // Only the pod can obey a pause, and an earlier version may not know of it.
            verdict = NodeVerdict.PROBLEM;
        } else {
            verdict = onNode;
        }

        Map<Key, Ledger.Entry> owned = new TreeMap<>(node.ledger().entries());
        owned.values().removeIf(entry -> !survey.covers(entry.installation()));
        List<Waiting> waiting = installations.stream()
                .flatMap(name -> node.ledger().waitingOf(name).stream())
                .toList();
        Optional<History> latest = installations.stream()
                .map(node.ledger()::history)
                .filter(history -> history.lastChange().isPresent())
                .max(Comparator.comparing(
                        history -> history.lastChange().orElseThrow().time()));
        return new NodeStatus(
                node.name(),
                verdict,
                node.roles(),
                gate.isOn(node),
                presence,
                isAttended,
                problems,
                owned,
                unserved,
                dryRun,
                survey.isControllerMode(),
                waiting,
                latest.flatMap(History::lastChange),
                latest.filter(this::endsInAFreshDisruption).isPresent(),
                waiting.stream().anyMatch(this::isOverdue),
                onNode == NodeVerdict.PAUSED ? node.instructions().pause() : Optional.empty(),
                trouble.map(PodTrouble.Unready::why));
    }

    private boolean endsInAFreshDisruption(History history) {
        return history.lastDisruption().equals(history.lastChange().map(History.LastChange::time))
                && history.lastDisruption()
                        .filter(time -> now.isBefore(time.plus(FRESH_FOR)))
                        .isPresent();
    }

    private boolean isOverdue(Waiting plan) {
        return plan.stage() instanceof Waiting.Timed timed
                && timed.until()
                        .filter(end -> now.isAfter(end.plus(OVERDUE_AFTER)))
                        .isPresent();
    }

    private Presence presence(NodeState node, boolean isServed, Optional<PodTrouble.Unready> trouble) {
        if (survey.isControllerMode() && (!isServed || trouble.isPresent())) {
            return Presence.ABSENT;
        }
        return trouble.map(pod -> pod.runs() ? Presence.AT_WORK : Presence.ABSENT)
                .orElseGet(() -> survey.presenceOn(node.name()));
    }

    private boolean isAgentUnready(NodeState node) {
        return !survey.isControllerMode() && survey.agentOn(node.name()).equals(Optional.of(RolecallPod.State.UNREADY));
    }

    /** Where no pod can be seen, this is the only sign that an agent has been at work. */
    private boolean hasRecord(NodeDocument document) {
        Ledger ledger = document.state().ledger();
        return document.unreadable().isPresent()
                || (survey.readings().askedAbout().isPresent()
                        ? ledger.newer() || ledger.installations().stream().anyMatch(survey::covers)
                        : document.annotation(LedgerCodec.ANNOTATION) != null);
    }

    /** The problems that only the controller's report shows come first, and then those on the Node's own record. */
    private List<Problem> recordedAndReported(NodeDocument document, boolean isServed) {
        NodeState node = document.state();
        List<Problem> problems = new ArrayList<>(node.ledger().problems());
        problems.removeIf(problem -> !survey.covers(problem.installation()));
        if (node.ledger().newer()) {
            problems.addFirst(Problem.NEWER_STATE);
        }
        Set<Problem> unrecorded = new LinkedHashSet<>();
        document.unreadable().ifPresent(unrecorded::add);
        if (isServed) {
            survey.reports().forEach(report -> unrecorded.addAll(report.problemsOf(node.name())));
        }
        // The note that the controller has yet to check a Node only keeps it from being shown as right too early.
        if (gate.isOn(node) || !problems.isEmpty()) {
            unrecorded.remove(LeaderReport.PENDING);
        }
        problems.removeIf(stored -> unrecorded.contains(stored.withInstallation(Ledger.NO_INSTALLATION)));
        problems.addAll(0, unrecorded);
        return problems;
    }
}
