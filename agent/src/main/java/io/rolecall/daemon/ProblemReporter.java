package io.rolecall.daemon;

import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.NodeDocument;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports each of one Node's problems once for as long as it lasts: in the log, in a metric and as an Event. */
final class ProblemReporter {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemReporter.class);

    /** Events matter less than patches, so after a failure they wait this much longer than a patch would. */
    private static final Duration AFTER_FAILED_EVENT = Duration.ofSeconds(30);

    private final Metrics metrics;
    private final ApiserverBackoff eventBackoff;
    private final Set<Problem> unsent = new LinkedHashSet<>();
    private Set<Problem> current = Set.of();
    private Instant nextEvent = Instant.MIN;

    ProblemReporter(RandomGenerator random, Metrics metrics) {
        this.metrics = metrics;
        eventBackoff = new ApiserverBackoff("send Events", random, metrics);
    }

    /** Takes the problems that last now, and logs those that are new. */
    void update(Set<Problem> latest) {
        unsent.retainAll(latest);
        for (Problem problem : latest) {
            if (!current.contains(problem)) {
                LOG.atWarn().addKeyValue("rule", problem.rule()).log("{}", problem.describe());
                metrics.increment(Metric.PROBLEMS_REPORTED);
                if (unsent.size() < Ledger.MAX_PROBLEMS) {
                    unsent.add(problem);
                }
            }
        }
        if (latest.isEmpty() && !current.isEmpty()) {
            LOG.info("no problems remain");
        }
        current = latest;
    }

    /** Sends an Event for each new problem, and tells when to call again if some could not be sent. */
    Optional<Instant> sendEvents(NodeStore nodes, NodeDocument node, Instant now) {
        try {
            while (!unsent.isEmpty() && !now.isBefore(nextEvent)) {
                Problem problem = unsent.iterator().next();
                nodes.warn(node, problem.describe());
                unsent.remove(problem);
                eventBackoff.succeeded();
            }
        } catch (ApiException e) {
            nextEvent = now.plus(eventBackoff.failed(e)).plus(AFTER_FAILED_EVENT);
        }
        return unsent.isEmpty() ? Optional.empty() : Optional.of(nextEvent);
    }
}
