package io.rolecall.command.facts;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.FleetOptions;
import io.rolecall.cli.OutputFormat;
import io.rolecall.cli.RulesOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.facts.FactsJson;
import io.rolecall.cli.facts.LocalFacts;
import io.rolecall.cli.facts.RemoteFacts;
import io.rolecall.cli.facts.ShownFacts;
import io.rolecall.cli.facts.Snapshot;
import io.rolecall.cli.output.JsonList;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.cluster.Coverage;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.json.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "facts",
        description =
                "Show what the cloud says of this machine, of another Node's or of them all, and from which source. With --all it asks the cloud's API with your credentials, and its JSON is a snapshot for plan --facts.",
        footer = {
            "  rolecall facts",
            "  rolecall facts --node ip-10-0-1-5 --installed",
            "  rolecall facts --all -o json"
        })
public final class FactsCommand extends Subcommand {
    private static final Set<Source> EVERYTHING = Set.of(Source.values());

    @Mixin
    final FleetOptions fleet = new FleetOptions(session);

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            description = "Default: text.")
    OutputFormat format = OutputFormat.TEXT;

    @Mixin
    final RulesOptions rules = new RulesOptions(session);

    public FactsCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException {
        boolean json = format == OutputFormat.JSON;
        boolean all = fleet.isChosen();
        RulesFile file = rules.load();
        Clouds clouds = session.clouds(file);
        if (all) {
            return showFleet(file, clouds, json);
        }
        ShownFacts shown = ShownFacts.of(readOne(file, clouds), file.tagsRead());
        if (json) {
            printer.line(Json.pretty(FactsJson.write(shown, Json.object())));
        } else {
            new FactsText(printer).print(shown);
        }
        return shown.facts().firstFailure(_ -> true).isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
    }

    private Facts readOne(RulesFile file, Clouds clouds) throws IOException {
        Function<Cloud, TagSelection> tags = cloud -> TagSelection.allFor(file.rules(), cloud);
        LocalFacts local = new LocalFacts(clouds, session.environment());
        String name = session.nodeName().orElse(null);
        if (name == null || local.isInPodOn(name)) {
            return local.read(
                    () -> name == null ? "" : session.fetchNode(name).state().providerId(), tags, _ -> EVERYTHING);
        }
        NodeState node = session.clusterIfAny().isEmpty()
                ? NodeState.blank(name, Instant.EPOCH)
                : session.fetchNode(name).state();
        if (local.isThisMachine(node)) {
            return local.read(node::providerId, tags, _ -> EVERYTHING);
        }
        Query query = query(file, file.tagsRead().andGroup(), clouds, node);
        return facts(
                query, RemoteFacts.fromApi(clouds, printer).read(List.of(query)).getFirst());
    }

    private static Query query(RulesFile file, TagsRead tags, Clouds clouds, NodeState node) {
        return Query.of(node, clouds.cloudOf(node), file.rules(), tags, _ -> EVERYTHING);
    }

    private static Facts facts(Query query, Lookup lookup) {
        return Instance.only(lookup.instances(query)).facts();
    }

    private int showFleet(RulesFile file, Clouds clouds, boolean json) throws IOException {
        List<NodeState> nodes = fleet.list().nodes();
        TagsRead tags = file.tagsRead().andGroup();
        List<Query> queries =
                nodes.stream().map(node -> query(file, tags, clouds, node)).toList();
        List<Lookup> lookups = RemoteFacts.fromApi(clouds, printer).read(queries);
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
        return unread == 0 && !fleet.leftOutANode() ? ExitCode.DONE : ExitCode.FAILED;
    }
}
