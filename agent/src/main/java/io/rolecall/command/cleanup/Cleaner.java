package io.rolecall.command.cleanup;

import io.rolecall.cli.bulk.FleetWriter;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Plan;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.node.Events;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Nodes;
import io.rolecall.kube.node.Outcome;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Applies the plans of {@code cleanup}. Each Node takes one write, so an interruption leaves none half done. */
public final class Cleaner {
    private static final int MAX_CONFLICTS = 10;
    private static final String AGAIN = "; run cleanup again";

    /**
     * What came of it on one Node.
     *
     * @param applied the plan that was written, or would be in a dry run
     * @param failure why the Node is not clean, if it is not
     */
    public record Result(Optional<Plan> applied, Optional<String> failure) {
        private static Result failed(String reason) {
            return new Result(Optional.empty(), Optional.of(reason));
        }
    }

    private final Nodes nodes;
    private final Events events;
    private final CleanupPlanner planner;
    private final boolean dryRun;
    private volatile @Nullable String whyNoEvents;

    public Cleaner(ApiServer cluster, CleanupPlanner planner, boolean dryRun) {
        nodes = new Nodes(cluster);
        events = new Events(cluster);
        this.planner = planner;
        this.dryRun = dryRun;
    }

    /** Hands over each Node's result on the calling thread, in the order of the names. */
    public void clean(List<String> names, BiConsumer<String, Result> results) throws InterruptedException {
        new FleetWriter<>(this::clean, reason -> Result.failed(reason + AGAIN)).run(names, results);
    }

    /** Why the changes do not all show as Events, if they do not. */
    public Optional<String> whyNoEvents() {
        return Optional.ofNullable(whyNoEvents);
    }

    private Result clean(String name) throws ApiException {
        for (int attempt = 0; attempt < MAX_CONFLICTS; attempt++) {
            NodeDocument node = nodes.find(name).node().orElse(null);
            if (node == null || node.unreadable().isPresent()) {
                return new Result(
                        Optional.empty(),
                        Optional.ofNullable(node)
                                .flatMap(NodeDocument::unreadable)
                                .map(Problem::message));
            }
            Plan plan = planner.plan(node.state());
            int conflicts = attempt;
            Optional<NodePatch> patch =
                    NodePatch.of(node, plan).map(whole -> whole.afterConflicts(conflicts, node, Set.of()));
            Outcome outcome = dryRun || patch.isEmpty() ? new Outcome.Applied(node) : nodes.apply(patch.get());
            if (outcome instanceof Outcome.Denied denial) {
                return Result.failed(denial.message());
            }
            if (outcome instanceof Outcome.Applied applied) {
                announce(applied.node(), plan);
                return new Result(Optional.of(plan), CleanupPlanner.whatRemains(plan));
            }
        }
        return Result.failed("it keeps changing" + AGAIN);
    }

    /** The Event is only a courtesy, so once one has failed no more are tried. */
    private void announce(NodeDocument node, Plan plan) {
        if (dryRun || whyNoEvents != null || plan.changes().isEmpty()) {
            return;
        }
        try {
            events.send(Events.Draft.ofWrite(
                    node, plan.changes(), InstantSource.system().instant()));
        } catch (ApiException e) {
            whyNoEvents = e.reason();
        }
    }
}
