package io.rolecall.cli.preview;

import io.rolecall.cli.facts.RemoteFacts;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.cluster.Coverage;
import io.rolecall.config.RulesFile;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Binding;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.NetworkVote;
import io.rolecall.core.plan.PlanConstraints;
import io.rolecall.core.plan.Planner;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.process.Progress;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Plans for Nodes that the command does not run on.
 *
 * @param rules gives the rules for a Node, under the installation whose plan is wanted there
 * @param verifier present if each Node has to be bound to its instance first, as it does for the controller
 */
public record FleetPlanner(
        Function<NodeState, RuleSet> rules,
        TagsRead tags,
        Optional<Verifier> verifier,
        Coverage coverage,
        Clouds clouds,
        RemoteFacts source,
        Instant now,
        Progress progress) {
    /** With a controller's coverage, each Node is bound first. {@code installation} names whose plan is wanted on a Node. */
    public static FleetPlanner of(
            RulesFile file,
            Function<NodeState, String> installation,
            Coverage coverage,
            Clouds clouds,
            RemoteFacts source,
            Progress progress) {
        return new FleetPlanner(
                node -> file.rules().withInstallation(installation.apply(node)),
                file.tagsRead(),
                coverage.controller() ? Optional.of(file.verifier()) : Optional.empty(),
                coverage,
                clouds,
                source,
                clouds.clocks().wall().instant(),
                progress);
    }

    /** The plan for one Node, whether or not Rolecall serves it. */
    public NodePlan plan(NodeState node) throws IOException {
        Map<String, Lookup> lookups = lookUp(List.of(node));
        Optional<Lookup> lookup = Optional.ofNullable(lookups.get(node.name()));
        return plan(node, lookup, bind(node, lookup, clusterNetwork(List.of(node), lookups)));
    }

    /** The plans for those of the Nodes that Rolecall serves. */
    public List<NodePlan> planServed(List<NodeState> nodes) throws IOException {
        List<NodeState> candidates = nodes.stream()
                .filter(verifier.isPresent() ? coverage::selects : coverage::serves)
                .toList();
        Map<String, Lookup> lookups = lookUp(candidates);
        Optional<String> network = clusterNetwork(candidates, lookups);
        List<NodePlan> plans = new ArrayList<>();
        for (NodeState node : candidates) {
            Optional<Lookup> lookup = Optional.ofNullable(lookups.get(node.name()));
            Optional<Binding> binding = bind(node, lookup, network);
            if (verifier.map(checks -> controllerServes(node, binding, checks)).orElse(true)) {
                plans.add(plan(node, lookup, binding));
            }
            progress.update("Planning", plans.size(), candidates.size());
        }
        return plans;
    }

    /** The answers by the Node's name. A Node whose rules need nothing from the cloud is not looked up. */
    private Map<String, Lookup> lookUp(List<NodeState> nodes) throws IOException {
        List<Query> queries = nodes.stream()
                .filter(node -> !Needs.of(rules.apply(node), unread(node), node).isEmpty())
                .map(this::query)
                .toList();
        List<Lookup> lookups = queries.isEmpty() ? List.of() : source.read(queries);
        Map<String, Lookup> byName = new HashMap<>();
        IntStream.range(0, queries.size())
                .forEach(i -> byName.put(queries.get(i).nodeName(), lookups.get(i)));
        return byName;
    }

    /** The controller would ask again about a Node that the cloud does not show. Here its labels have to tell what to expect. */
    private boolean controllerServes(NodeState node, Optional<Binding> binding, Verifier checks) {
        BooleanSupplier isBound =
                () -> switch (binding.orElseGet(checks::pending).state()) {
                    case BOUND -> true;
                    case REFUSED -> false;
                    case UNKNOWN -> coverage.serves(node);
                };
        return checks.serves(rules.apply(node), node, isBound);
    }

    /** Only the Nodes that are planned have a vote, so it takes them all to tell what the controller would find. */
    private Optional<String> clusterNetwork(List<NodeState> nodes, Map<String, Lookup> lookups) {
        NetworkVote vote = new NetworkVote();
        for (NodeState node : nodes) {
            if (verifier.isPresent() && lookups.get(node.name()) instanceof Lookup.Found found) {
                vote.add(node, verifier.get().networksOf(node, found.candidates()));
            }
        }
        return vote.winner();
    }

    private Optional<Binding> bind(NodeState node, Optional<Lookup> lookup, Optional<String> network) {
        return verifier.flatMap(checks -> lookup.map(answer -> answer.bind(checks, node, network)));
    }

    private NodePlan plan(NodeState node, Optional<Lookup> lookup, Optional<Binding> binding) {
        RuleSet ruleSet = rules.apply(node);
        Facts facts = binding.map(Binding::facts)
                .or(() -> lookup.map(
                        answer -> Instance.only(answer.instances(query(node))).facts()))
                .orElseGet(() -> unread(node));
        PlanConstraints constraints =
                binding.map(bound -> bound.constraints(ruleSet.gate(), node)).orElse(PlanConstraints.NONE);
        return new NodePlan(node, facts, Planner.plan(ruleSet, facts, node, now, constraints, Optional.empty()));
    }

    private Facts unread(NodeState node) {
        return verifier.map(checks -> checks.pending().facts()).orElseGet(() -> Facts.unread(clouds.cloudOf(node)));
    }

    private Query query(NodeState node) {
        RuleSet ruleSet = rules.apply(node);
        Optional<Cloud> cloud = clouds.cloudOf(node);
        return verifier.map(checks -> Query.toVerify(node, cloud, ruleSet, tags, checks))
                .orElseGet(() -> Query.of(node, cloud, ruleSet, tags, facts -> Needs.of(ruleSet, facts, node)));
    }

    /** Plans for Nodes that matter only as other homes for pods. If their facts cannot be had, the command goes on. */
    List<NodePlan> planIfPossible(List<NodeState> nodes) throws IOException {
        try {
            return planServed(nodes);
        } catch (CloudException e) {
            return withSource(RemoteFacts.UNKNOWN).planServed(nodes);
        }
    }

    public FleetPlanner withSource(RemoteFacts other) {
        return new FleetPlanner(rules, tags, verifier, coverage, clouds, other, now, progress);
    }
}
