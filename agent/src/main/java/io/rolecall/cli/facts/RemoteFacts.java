package io.rolecall.cli.facts;

import static java.util.Objects.requireNonNull;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.batch.FleetReader;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.process.Progress;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a command gets the facts of machines that it does not run on. */
public interface RemoteFacts {
    /** For a command that may ask no cloud. */
    RemoteFacts UNKNOWN = queries -> queries.stream()
            .map(_ -> (Lookup) new Lookup.Missing("the cloud was not asked", true))
            .toList();

    /** An answer for each query, in their order. */
    List<Lookup> read(List<Query> queries) throws IOException;

    /** Asks the clouds' APIs. If there are no credentials for any of them, that is the command's one error. */
    static RemoteFacts fromApi(Clouds clouds, Progress progress) {
        BatchReader reader = clouds.openBatchReader();
        String step = "Reading the cloud";
        return queries -> {
            progress.update(step, 0, queries.size());
            Map<String, Lookup> byName =
                    FleetReader.read(reader, queries, done -> progress.update(step, done, queries.size()));
            Optional<CloudException> noCredentials = byName.values().stream()
                    .flatMap(lookup -> lookup.failure().stream())
                    .filter(CloudException::lacksCredentials)
                    .findFirst();
            if (noCredentials.isPresent() && byName.values().stream().noneMatch(Lookup.Found.class::isInstance)) {
                throw noCredentials.get();
            }
            return queries.stream()
                    .map(query -> requireNonNull(byName.get(query.nodeName())))
                    .toList();
        };
    }
}
