package io.rolecall.daemon;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.Events;
import io.rolecall.kube.NodeDocument;
import io.rolecall.support.Clocks;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells operators what happened: each change once, and each problem once for as long as it lasts. */
@Singleton
final class Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
    private static final Duration AFTER_FAILED_EVENT = Duration.ofSeconds(30);

    private final AgentOptions options;
    private final Events events;
    private final Metrics metrics;
    private final Retry retry;
    private final InstantSource wallClock;
    private Set<Problem> current = Set.of();
    private final Set<Problem> unsent = new LinkedHashSet<>();
    private Instant nextEvent = Instant.EPOCH;
    private List<Change> previewed = List.of();

    Reporter(AgentOptions options, Events events, Metrics metrics, RandomGenerator random, Clocks clocks) {
        this.wallClock = clocks.wall();
        this.options = options;
        this.events = events;
        this.metrics = metrics;
        retry = new Retry("send Events", random, metrics);
    }

    void applied(List<Change> changes, NodeState result) {
        for (Change change : changes) {
            if (Objects.equals(result.get(change.key()), change.after())) {
                metrics.increment(Metric.CHANGES, change.op());
                log("", change);
            }
        }
    }

    void wouldApply(List<Change> changes) {
        changes.stream()
                .filter(change -> !previewed.contains(change))
                .forEach(change -> log("dry run: would ", change));
        previewed = changes;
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

    void problems(List<Problem> problems) {
        Set<Problem> latest = new LinkedHashSet<>(problems);
        unsent.retainAll(latest);
        for (Problem problem : latest) {
            if (!current.contains(problem)) {
                LOG.atWarn().addKeyValue("rule", problem.rule()).log("{}", problem.describe());
                metrics.increment(Metric.PROBLEMS_REPORTED);
                if (!options.dryRun() && unsent.size() < Ledger.MAX_PROBLEMS) {
                    unsent.add(problem);
                }
            }
        }
        if (latest.isEmpty() && !current.isEmpty()) {
            LOG.info("no problems remain");
        }
        current = latest;
        metrics.set(Metric.PROBLEMS, latest.size());
    }

    /** Sends the Events that are owed, and tells when to call again if some still are. */
    Optional<Instant> sendEvents(NodeDocument node, Instant now) {
        try {
            while (!unsent.isEmpty() && !now.isBefore(nextEvent)) {
                Problem problem = unsent.iterator().next();
                events.warn(node, problem.describe(), wallClock.instant());
                unsent.remove(problem);
                retry.succeeded();
            }
        } catch (ApiException e) {
            nextEvent = now.plus(retry.failed(e)).plus(AFTER_FAILED_EVENT);
        }
        return unsent.isEmpty() ? Optional.empty() : Optional.of(nextEvent);
    }
}
