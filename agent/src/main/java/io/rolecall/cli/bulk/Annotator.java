package io.rolecall.cli.bulk;

import io.rolecall.core.node.NodeState;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.Nodes;
import io.rolecall.kube.node.Outcome;
import io.rolecall.process.Progress;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Sets or removes one annotation on many Nodes, several at a time. Each Node takes one write, which needs no earlier read.
 *
 * @param objection is shown each Node as the write left it, and says why that is not what was meant, if it is not
 */
public record Annotator(
        Nodes nodes, String annotation, Function<NodeState, Optional<String>> objection, Progress progress) {
    /** What came of it, by the Nodes' names. A Node that has been deleted is in neither. */
    public record Result(Set<String> written, NavigableMap<String, String> failures) {}

    /** What came of it on one Node. */
    private record WriteResult(boolean exists, Optional<String> failure) {
        static WriteResult failed(String reason) {
            return new WriteResult(true, Optional.of(reason));
        }
    }

    /** An empty value removes the annotation. {@code doing} is what to call this in the line that shows its progress. */
    public Result write(String doing, Map<String, Optional<String>> valuesByNode) throws InterruptedException {
        Result result = new Result(new HashSet<>(), new TreeMap<>());
        AtomicInteger done = new AtomicInteger();
        new FleetWriter<>(name -> write(name, valuesByNode.getOrDefault(name, Optional.empty())), WriteResult::failed)
                .run(valuesByNode.keySet(), (name, outcome) -> {
                    if (outcome.failure().isPresent()) {
                        result.failures().put(name, outcome.failure().get());
                    } else if (outcome.exists()) {
                        result.written().add(name);
                    }
                    progress.update(doing, done.incrementAndGet(), valuesByNode.size());
                });
        return result;
    }

    private WriteResult write(String name, Optional<String> value) throws ApiException {
        return switch (nodes.annotate(name, annotation, value.orElse(null))) {
            case Outcome.Applied applied ->
                new WriteResult(true, objection.apply(applied.node().state()));
            case Outcome.Denied denial -> WriteResult.failed(denial.message());
            case Outcome.Conflict _ -> WriteResult.failed("it keeps changing");
            case Outcome.Gone _ -> new WriteResult(false, Optional.empty());
        };
    }
}
