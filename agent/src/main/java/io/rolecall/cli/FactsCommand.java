package io.rolecall.cli;

import io.rolecall.cli.output.JsonList;
import io.rolecall.cli.output.ProgressLine;
import io.rolecall.cli.report.FactsText;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.fleet.Coverage;
import io.rolecall.kube.ApiServer;
import io.rolecall.preview.facts.FactsJson;
import io.rolecall.preview.facts.LocalFacts;
import io.rolecall.preview.facts.RemoteFacts;
import io.rolecall.preview.facts.ShownFacts;
import io.rolecall.preview.facts.Snapshot;
import io.rolecall.support.Clocks;
import io.rolecall.support.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

final class FactsCommand extends Subcommand {
    private static final Set<Source> EVERYTHING = Set.of(Source.values());

    private final FleetOptions fleet = new FleetOptions(
            flags,
            "Every Node, from the cloud's API, with your credentials. As JSON, this is a snapshot for plan --facts.");
    private final Supplier<String> format = flags.output("text", "json");
    private final CommonOptions common = new CommonOptions(flags, terminal);
    private final RulesOption rules = new RulesOption(flags, common);

    FactsCommand(Terminal terminal) {
        super(
                terminal,
                "facts",
                "Show what the cloud says of this machine, of another Node's or of them all, and from which source.",
                "rolecall facts",
                "rolecall facts --node ip-10-0-1-5 --installed",
                "rolecall facts --all -o json");
    }

    @Override
    public Integer call() throws IOException {
        boolean json = format.get().equals("json");
        boolean all = fleet.isChosen(common);
        RulesFile file = rules.load();
        try (Clouds clouds = new Clouds(file.cloud(), environment, Clocks.system())) {
            if (all) {
                return showFleet(file, clouds, json);
            }
            ShownFacts shown = ShownFacts.of(readOne(file, clouds), file.tagsRead());
            if (json) {
                printer.line(Json.pretty(FactsJson.write(shown, Json.object())));
            } else {
                new FactsText(printer).print(shown);
            }
            return shown.facts().firstFailure(_ -> true).isEmpty() ? Cli.DONE : Cli.FAILED;
        }
    }

    private Facts readOne(RulesFile file, Clouds clouds) throws IOException {
        Function<Cloud, TagSelection> tags = cloud -> TagSelection.allFor(file.rules(), cloud);
        LocalFacts local = new LocalFacts(clouds, environment);
        String name = common.nodeName().orElse(null);
        if (name == null || local.isInPodOn(name)) {
            return local.read(
                    () -> name == null
                            ? ""
                            : CommonOptions.fetch(common.cluster(), name)
                                    .state()
                                    .providerId(),
                    tags,
                    _ -> EVERYTHING);
        }
        ApiServer cluster = common.clusterIfAny().orElse(null);
        NodeState node = cluster == null
                ? NodeState.blank(name, Instant.EPOCH)
                : CommonOptions.fetch(cluster, name).state();
        if (local.isThisMachine(node)) {
            return local.read(node::providerId, tags, _ -> EVERYTHING);
        }
        try (ProgressLine progress = new ProgressLine(printer)) {
            Query query = query(file, file.tagsRead().andGroup(), clouds, node);
            return facts(
                    query,
                    RemoteFacts.fromApi(clouds, progress).read(List.of(query)).getFirst());
        }
    }

    private static Query query(RulesFile file, TagsRead tags, Clouds clouds, NodeState node) {
        return Query.of(node, clouds.cloudOf(node), file.rules(), tags, _ -> EVERYTHING);
    }

    private static Facts facts(Query query, Lookup lookup) {
        return Instance.only(lookup.instances(query)).facts();
    }

    private int showFleet(RulesFile file, Clouds clouds, boolean json) throws IOException {
        List<NodeState> nodes;
        List<Query> queries;
        List<Lookup> lookups;
        try (ApiServer cluster = common.cluster();
                ProgressLine progress = new ProgressLine(printer)) {
            nodes = fleet.list(cluster, progress, printer).nodes();
            TagsRead tags = file.tagsRead().andGroup();
            queries =
                    nodes.stream().map(node -> query(file, tags, clouds, node)).toList();
            lookups = RemoteFacts.fromApi(clouds, progress).read(queries);
        }
        Map<String, ShownFacts> byName = new LinkedHashMap<>();
        JsonList list = new JsonList(printer, "nodes");
        TagsRead read = file.tagsRead();
        Set<String> tagsRead = read.describe();
        int unread = 0;
        for (int i = 0; i < nodes.size(); i++) {
            Facts facts = facts(queries.get(i), lookups.get(i));
            ShownFacts shown = ShownFacts.of(facts, read);
            byName.put(nodes.get(i).name(), shown);
            // A Fargate or virtual node has no machine to find, and that is no failure.
            unread += facts.firstFailure(_ -> true).isPresent() && Coverage.AGENTS.serves(nodes.get(i)) ? 1 : 0;
            if (json) {
                list.add(Snapshot.json(queries.get(i), lookups.get(i), shown, tagsRead, file.cloud()));
            }
        }
        if (json) {
            list.end(Json.object());
        } else {
            new FactsText(printer).printFleet(byName);
        }
        if (unread > 0) {
            printer.say(unread + " of " + Text.count(nodes.size(), "Node") + " could not be read in full");
        }
        return unread == 0 && !fleet.leftOutANode() ? Cli.DONE : Cli.FAILED;
    }
}
