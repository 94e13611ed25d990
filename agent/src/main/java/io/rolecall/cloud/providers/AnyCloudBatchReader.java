package io.rolecall.cloud.providers;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudProvider;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Hands each query to the batch reader of its cloud, which is opened only once some Node turns out to be in that cloud. */
final class AnyCloudBatchReader implements BatchReader {
    private final Function<CloudProvider, BatchReader> open;
    private final Map<Cloud, BatchReader> readers = new ConcurrentHashMap<>();

    AnyCloudBatchReader(Function<CloudProvider, BatchReader> open) {
        this.open = open;
    }

    @Override
    public Scope scope(Query query) {
        Scope own = reader(query).map(reader -> reader.scope(query)).orElse(Scope.NO_REQUEST);
        return own.equals(Scope.NO_REQUEST)
                ? own
                : new Scope(cloudOf(query).map(Cloud::id).orElse("") + "/" + own.name(), own.batchSize());
    }

    @Override
    public List<Lookup> read(List<Query> batch) throws CloudException {
        if (!scope(batch.getFirst()).equals(Scope.NO_REQUEST)) {
            return readInOneCloud(batch);
        }
        // These may be of any cloud, and cost nothing to answer singly.
        List<Lookup> answers = new ArrayList<>();
        for (Query query : batch) {
            answers.addAll(readInOneCloud(List.of(query)));
        }
        return answers;
    }

    private List<Lookup> readInOneCloud(List<Query> batch) throws CloudException {
        Optional<BatchReader> reader = reader(batch.getFirst());
        if (reader.isPresent()) {
            return reader.get().read(batch);
        }
        Instance nowhere = Instance.of(Facts.given(Cloud.NONE, Map.of(), Map.of(), NoCloud.ORIGIN));
        return Collections.nCopies(
                batch.size(),
                batch.getFirst().cloud().equals(Optional.of(Cloud.NONE))
                        ? new Lookup.Found(List.of(nowhere), Optional.empty())
                        : new Lookup.Missing(
                                "neither the Node's providerID nor its name says which cloud it is in; give it a providerID, or set cloud to "
                                        + Cloud.choices() + " in the rules file",
                                true));
    }

    @Override
    public Duration restAfter(List<Query> batch, Duration refresh) {
        return reader(batch.getFirst())
                .map(reader -> reader.restAfter(batch, refresh))
                .orElse(Duration.ZERO);
    }

    private Optional<BatchReader> reader(Query query) {
        return cloudOf(query)
                .flatMap(CloudProviders::of)
                .map(provider -> readers.computeIfAbsent(provider.cloud(), _ -> open.apply(provider)));
    }

    /** Only EC2 finds a machine by a tag, so a rules file that names one means AWS. */
    private static Optional<Cloud> cloudOf(Query query) {
        return query.cloud().or(() -> query.tags().nameTag().map(_ -> Cloud.AWS));
    }
}
