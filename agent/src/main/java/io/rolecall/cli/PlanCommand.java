package io.rolecall.cli;

import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Variable;
import io.rolecall.kube.ApiServer;
import io.rolecall.support.Json;
import io.rolecall.support.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

final class PlanCommand extends Subcommand {

    private final Supplier<List<String>> tags =
            flags.repeated("--tag", "K=V", "A tag of the machine. Repeat it for more.");
    private final Supplier<List<String>> metadata =
            flags.repeated("--metadata", "K=V", "A metadata field of the machine. Repeat it for more.");
    private final Supplier<Optional<Path>> nodeFile =
            flags.file("--node-file", "A Node as kubectl prints it, in YAML or JSON.");
    private final Supplier<String> format = flags.output("text", "json", "autoscaler-tags");
    private final InstanceOption instance =
            new InstanceOption(flags, terminal, "ROLECALL_INSTANCE, then the only one on the Node, then rolecall");
    private final CommonOptions common = new CommonOptions(flags, terminal);

    PlanCommand(Terminal terminal) {
        super(
                terminal,
                "plan",
                "Show what the rules would change on a node, and why. With --tag or --metadata no cloud is asked, and no cluster either unless --node names a Node in one.",
                "rolecall plan --tag node-role=worker",
                "rolecall plan --node-file node.yaml --tag node-role=gpu -o json",
                "rolecall plan --tag node-role=gpu --metadata cloud=aws -o autoscaler-tags");
    }

    @Override
    public Integer call() throws IOException {
        String output = format.get();
        RulesFile file = common.rules();
        boolean factsGiven = !tags.get().isEmpty() || !metadata.get().isEmpty();
        Optional<String> name = common.nodeName();
        Instant now = InstantSource.system().instant();
        try (ApiServer cluster = cluster(factsGiven, name).orElse(null)) {
            NodeState node = nodeFile.get().isPresent()
                    ? NodeFile.load(nodeFile.get().orElseThrow(), name)
                    : cluster != null
                            ? CommonOptions.fetch(cluster, name.orElseThrow()).state()
                            : NodeState.blank(name.orElse("new-node"), now);
            RuleSet rules = file.rules().withInstance(instance.ownOrOnly(node));
            Facts facts = factsGiven
                    ? givenFacts(file, node)
                    : LocalFacts.read(
                            file,
                            terminal,
                            Optional.of(node.name()),
                            node::providerId,
                            cloud -> TagSelection.of(rules, cloud).or(NearMiss.resemblingATagOf(rules)),
                            known -> Needs.of(rules, known, node));
            Plan plan = Planner.plan(rules, facts, node, now);
            boolean inItsPod = terminal.environment().get("NODE_NAME").equals(Optional.of(node.name()));
            if (!inItsPod
                    && plan.problems().stream()
                            .anyMatch(problem -> problem.rule().equals(Problem.PROVIDER_ID))) {
                throw new IOException(
                        "Node " + node.name()
                                + " is another machine, whose tags cannot be read from this one; give them with --tag, or run plan in that node's agent pod");
            }
            switch (output) {
                case "autoscaler-tags" -> AutoscalerTags.print(plan, facts, terminal);
                case "json" ->
                    terminal.out()
                            .println(Json.pretty(PlanJson.of(plan, facts, PodImpact.assess(plan, node, cluster))));
                default -> new PlanText(plan, facts, node, terminal).print(PodImpact.assess(plan, node, cluster));
            }
            return plan.isHeld() ? Cli.FAILED : Cli.DONE;
        }
    }

    private Optional<ApiServer> cluster(boolean factsGiven, Optional<String> name) {
        if (nodeFile.get().isPresent()
                || name.isEmpty()
                || (factsGiven && common.nodeFlag().isEmpty())) {
            return Optional.empty();
        }
        if (!factsGiven) {
            return Optional.of(common.cluster());
        }
        Optional<ApiServer> cluster = common.clusterIfAny();
        if (cluster.isEmpty()) {
            terminal.say("no cluster is configured, so this is the plan for a new Node named " + name.get());
        }
        return cluster;
    }

    private Facts givenFacts(RulesFile file, NodeState node) {
        Map<String, String> fields = pairs("--metadata", metadata.get());
        for (String field : fields.keySet()) {
            if (!Machine.FIELDS.contains(field)) {
                throw new UsageException(
                        "unknown metadata " + Text.quote(field) + "; " + Spelling.suggest(field, Machine.FIELDS));
            }
        }
        Optional<Cloud> cloud = Optional.ofNullable(fields.get("cloud"))
                .map(id -> Cloud.of(id)
                        .orElseThrow(() -> new UsageException(
                                "--metadata cloud is " + Text.quote(id) + "; use " + Cloud.choices())))
                .or(file.cloud()::cloud)
                .or(() -> Clouds.named(node.providerId()));
        if (cloud.isEmpty() && (format.get().equals("autoscaler-tags") || readsCloud(file))) {
            terminal.say("taking the cloud to be AWS; to choose, add --metadata cloud= with " + Cloud.choices());
        }
        Map<String, String> given = pairs("--tag", tags.get());
        if (cloud.equals(Optional.of(Cloud.NONE)) && !given.isEmpty()) {
            terminal.say("--tag is ignored, since with cloud none there are no tags");
            given = Map.of();
        }
        return Facts.given(cloud.orElse(Cloud.AWS), fields, given, "the command line");
    }

    private static boolean readsCloud(RulesFile file) {
        return file.rules().rules().stream()
                .anyMatch(rule -> rule.variables().contains(new Variable(Variable.Scope.METADATA, "cloud")));
    }

    private static Map<String, String> pairs(String flag, List<String> pairs) {
        Map<String, String> map = new LinkedHashMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw new UsageException(flag + " is " + Text.quote(pair) + "; write it as KEY=VALUE");
            }
            if (map.put(pair.substring(0, equals), pair.substring(equals + 1)) != null) {
                throw new UsageException(flag + " gives " + Text.quote(pair.substring(0, equals)) + " twice; keep one");
            }
        }
        return map;
    }
}
