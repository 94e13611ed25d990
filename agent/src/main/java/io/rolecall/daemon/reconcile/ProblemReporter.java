package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import io.rolecall.daemon.observe.Metric;
import io.rolecall.daemon.observe.Metrics;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports each of one Node's problems once for as long as it lasts: in the log, in a metric and as an Event. */
final class ProblemReporter {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemReporter.class);

    private Set<Problem> current = Set.of();

    /** Takes the problems that last now, and reports those that are new. */
    void update(Set<Problem> latest, Metrics metrics, Consumer<String> sendEvent) {
        List<Problem> arisen =
                latest.stream().filter(problem -> !current.contains(problem)).toList();
        for (Problem problem : arisen) {
            LOG.atWarn().addKeyValue("rule", problem.subject().word()).log("{}", problem.describe());
            metrics.increment(Metric.PROBLEMS_REPORTED);
        }
        arisen.stream().limit(Ledger.MAX_PROBLEMS).map(Problem::describe).forEach(sendEvent);
        if (latest.isEmpty() && !current.isEmpty()) {
            LOG.info("no problems remain");
        }
        current = latest;
    }
}
