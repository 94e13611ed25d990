package io.rolecall.command.doctor;

import io.rolecall.cli.facts.RemoteFacts;
import io.rolecall.cli.preview.FleetPlanner;
import io.rolecall.cli.preview.NodePlan;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.cluster.Coverage;
import io.rolecall.cluster.Installation;
import io.rolecall.cluster.Surveyor;
import io.rolecall.core.Text;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.pools.PoolMarkers;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.process.Progress;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the rules would do on the fleet, as far as the caller's own credentials show.
 *
 * @param lookups what the cloud said of each Node that it was asked about
 * @param outage why the cloud could not be asked at all, if it could not
 */
record FleetTrial(List<NodePlan> plans, Map<String, Lookup> lookups, Optional<String> outage) {
    static FleetTrial run(ApiServer cluster, Setup setup, List<NodeState> nodes, Clouds clouds, Progress progress)
            throws IOException {
        RecordedFacts facts = new RecordedFacts(RemoteFacts.fromApi(clouds, progress), setup.isController());
        String installation = setup.installed().map(Installation::name).orElse(setup.namespace());
        List<NodePlan> plans = FleetPlanner.of(
                        setup.rules(),
                        _ -> installation,
                        coverage(cluster, setup, installation),
                        clouds,
                        facts,
                        progress)
                .planServed(nodes);
        return new FleetTrial(plans, facts.lookups, facts.outage);
    }

    private static Coverage coverage(ApiServer cluster, Setup setup, String installation) throws ApiException {
        if (setup.installed().isPresent()) {
            return new Surveyor(cluster).coverage(setup.installed().get());
        }
        return setup.isController()
                ? new Surveyor(cluster)
                        .coverageOfController(Json.text(setup.values().path("controller"), "selector"))
                : new Coverage(false, Optional.empty(), List.of(setup.pod().placement()), Set.of(installation));
    }

    Optional<List<Check.Finding>> skippedInAnOutage() {
        return outage.map(reason -> Check.skip("the cloud cannot be read from here: " + reason));
    }

    static String poolOf(NodePlan plan) {
        return PoolMarkers.byLabel(plan.node())
                .or(() -> PoolMarkers.byTag(plan.facts()))
                .or(() -> plan.facts().group().known().flatMap(group -> group))
                .map(Text::bare)
                .orElse("<none>");
    }

    static String names(List<NodePlan> some) {
        return Text.nodes(some.stream().map(plan -> plan.node().name()).toList());
    }

    /** Keeps the cloud's answers, and goes on without them if the cloud cannot be asked. */
    private static final class RecordedFacts implements RemoteFacts {
        private final RemoteFacts api;
        private final boolean forController;
        private final Map<String, Lookup> lookups = new HashMap<>();
        private Optional<String> outage = Optional.empty();

        RecordedFacts(RemoteFacts api, boolean forController) {
            this.forController = forController;
            this.api = api;
        }

        @Override
        public List<Lookup> read(List<Query> queries) throws IOException {
            try {
                // The controller asks more about a new Node, so one is read as new, to try that permission.
                List<Lookup> answers = api.read(Stream.concat(
                                queries.stream().limit(1).map(query -> forController ? query.asIfGated() : query),
                                queries.stream().skip(1))
                        .toList());
                IntStream.range(0, queries.size())
                        .forEach(i -> lookups.put(queries.get(i).nodeName(), answers.get(i)));
                outage = answers.stream().anyMatch(Lookup.Found.class::isInstance)
                        ? Optional.empty()
                        : answers.stream()
                                .flatMap(answer -> answer.failure().stream())
                                .map(CloudException::reason)
                                .findFirst();
                return answers;
            } catch (CloudException e) {
                outage = Optional.of(e.reason());
                return RemoteFacts.UNKNOWN.read(queries);
            }
        }
    }
}
