package io.rolecall.daemon;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each change to a label or taint, with the rule and the reason. */
final class ChangeLog {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeLog.class);

    private ChangeLog() {}

    /** Logs and counts the changes that are in the result. A mutating webhook may have undone some. */
    static void applied(List<Change> changes, NodeState result, Metrics metrics) {
        for (Change change : changes) {
            if (Objects.equals(result.get(change.key()), change.after())) {
                metrics.increment(Metric.CHANGES, change.op());
                log("", change);
            }
        }
    }

    /** A dry run finds the same changes at every pass, so it logs only those that are new. */
    static void wouldApply(List<Change> changes, List<Change> alreadyLogged) {
        Set<Change> old = new HashSet<>(alreadyLogged);
        changes.stream().filter(change -> !old.contains(change)).forEach(change -> log("dry run: would ", change));
    }

    private static void log(String prefix, Change change) {
        LOG.atInfo()
                .addKeyValue("op", change.op())
                .addKeyValue("kind", change.key().kind())
                .addKeyValue("key", change.key().id())
                .addKeyValue("value", change.value())
                .addKeyValue("rule", change.rule())
                .log(
                        "{}{} (rule {}{})",
                        prefix,
                        change.summary(),
                        change.rule(),
                        change.cause().isEmpty() ? "" : ": " + change.cause());
    }
}
