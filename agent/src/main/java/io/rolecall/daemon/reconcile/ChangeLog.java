package io.rolecall.daemon.reconcile;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.observe.Metrics;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each change to a label or taint, with the rule and the reason. */
final class ChangeLog {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeLog.class);

    private static final int MAX_NAMED = 10;

    private ChangeLog() {}

    /** Logs, counts and gives back the changes that are in the result. A mutating webhook may have undone some. */
    static List<Change> applied(List<Change> changes, NodeState result, Metrics metrics) {
        List<Change> stored = changes.stream()
                .filter(change -> Objects.equals(result.get(change.key()), change.after()))
                .toList();
        for (Change change : stored) {
            metrics.increment(Metric.CHANGES, change.operation().id());
            log("", change);
        }
        return stored;
    }

    /** Says so when a write has begun a wait, or has ended one without the changes that it was for. */
    static void waiting(@Nullable Waiting before, @Nullable Waiting after, Plan written) {
        if (after != null && !after.isHeld() && !after.equals(before)) {
            LOG.info(
                    "change {} is waiting, as safety asks, to {}",
                    after.changeId().orElse(""),
                    describe(after));
        } else if (before != null && after == null && written.newChanges().isEmpty()) {
            LOG.info("the change that was waiting is no longer wanted");
        }
    }

    /** Logs a hold that has just begun, and gives the same text for its Event. */
    static String held(Waiting plan, Waiting.Held held) {
        String id = plan.changeId().orElse("");
        String message = "change " + id + " is held, since " + held.reason()
                + "; correct the tags or rules, or run: rolecall approve " + id + ". It would " + describe(plan);
        LOG.warn("{}", message);
        return message;
    }

    /** Logs that an approved plan has gone ahead, and gives the same text for its Event. */
    static String approved(String changeId) {
        String message = "change " + changeId + " was approved, and has gone ahead";
        LOG.info("{}", message);
        return message;
    }

    private static String describe(Waiting plan) {
        return plan.changes().stream().limit(MAX_NAMED).map(Change::explained).collect(joining("; "));
    }

    static void pause(Optional<String> reason) {
        reason.ifPresentOrElse(
                text -> LOG.info("leaving the Node alone, since it is paused: {}", Text.quote(text)),
                () -> LOG.info("the Node is no longer paused"));
    }

    /** A dry run finds the same changes at every pass, so it logs only those that are new. */
    static void wouldApply(List<Change> changes, List<Change> alreadyLogged) {
        Set<Change> old = new HashSet<>(alreadyLogged);
        changes.stream().filter(change -> !old.contains(change)).forEach(change -> log("dry run: would ", change));
    }

    private static void log(String prefix, Change change) {
        LOG.atInfo()
                .addKeyValue("op", change.operation().id())
                .addKeyValue("kind", change.key().kind().word())
                .addKeyValue("key", change.key().id())
                .addKeyValue("value", change.value())
                .addKeyValue("rule", change.rule())
                .log("{}{}", prefix, change.explained());
    }
}
