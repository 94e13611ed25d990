package io.rolecall.command.init;

import static java.util.stream.Collectors.toSet;

import io.rolecall.cloud.AgentAccess;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Secrets;
import io.rolecall.core.facts.Source;
import io.rolecall.core.inference.Inference;
import io.rolecall.core.inference.SurveyedNode;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Variable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cluster's Nodes with their machines.
 *
 * @param chosen those to draft rules for
 * @param others the rest, which the rules have to leave alone
 */
record MachineInventory(List<Entry> chosen, List<Entry> others) {
    record Entry(NodeState node, Instance instance) {
        Optional<String> whyUnread() {
            return instance.facts().firstFailure(source -> source == Source.METADATA || source == Source.TAGS);
        }
    }

    static MachineInventory read(MachineReader reader, List<NodeState> chosen, List<NodeState> others)
            throws IOException {
        List<NodeState> all = Stream.concat(chosen.stream(), others.stream()).toList();
        List<Instance> instances = reader.read(all);
        List<Entry> entries = IntStream.range(0, all.size())
                .mapToObj(i -> new Entry(all.get(i), instances.get(i)))
                .toList();
        return new MachineInventory(entries.subList(0, chosen.size()), entries.subList(chosen.size(), all.size()));
    }

    List<Entry> unread() {
        return chosen.stream().filter(entry -> entry.whyUnread().isPresent()).toList();
    }

    /** Whether so few machines could be read that the Nodes' labels are all there is to go by. */
    boolean hasLabelsOnly() {
        return 2 * unread().size() >= chosen.size();
    }

    /** A Node whose machine could not be read is left out. */
    Inference.Result draft() {
        if (hasLabelsOnly()) {
            return draft(_ -> true, _ -> Facts.unread(Optional.empty()));
        }
        // A tag that looks like a secret on one machine may be one on all, and a draft would put its values in a file.
        Set<String> secret = Stream.concat(chosen.stream(), others.stream())
                .flatMap(entry -> Secrets.among(entry.instance.facts(), _ -> false).stream())
                .collect(toSet());
        return draft(entry -> entry.whyUnread().isEmpty(), facts -> facts.keepingTags(name -> !secret.contains(name)));
    }

    Inference.Result draftWithoutTags() {
        return draft(
                entry -> entry.whyUnread().isEmpty(),
                facts -> Facts.unread(facts.cloud()).withMachine(facts.machine()));
    }

    private Inference.Result draft(Predicate<Entry> isSurveyed, UnaryOperator<Facts> usable) {
        Function<Stream<Entry>, List<SurveyedNode>> survey =
                entries -> entries.map(entry -> SurveyedNode.of(entry.node, usable.apply(entry.instance.facts())))
                        .toList();
        return Inference.draft(
                survey.apply(chosen.stream().filter(isSurveyed)),
                survey.apply(Stream.concat(chosen.stream().filter(isSurveyed.negate()), others.stream())));
    }

    /** Why some agent could not read these variables, if it were installed with the chart's defaults. */
    Optional<String> obstacleTo(Set<Variable> variables, CloudSettings settings) {
        Set<Source> needs = variables.stream()
                .filter(variable -> variable.scope() != Variable.Scope.NODE_LABELS)
                .map(variable -> variable.scope() == Variable.Scope.TAGS
                        ? Source.TAGS
                        : variable.name().equals("group") ? Source.GROUP : Source.METADATA)
                .collect(toSet());
        if (needs.isEmpty()) {
            return Optional.empty();
        }
        return chosen.stream()
                .flatMap(entry -> entry
                        .instance
                        .facts()
                        .cloud()
                        .flatMap(CloudProviders::of)
                        .map(provider -> provider.predict(new AgentAccess(
                                settings, needs, entry.instance.lacks().orElse(Set.of()), entry.node, true, Set.of())))
                        .flatMap(AgentAccess.Prediction::obstacle)
                        .map(obstacle -> "on " + entry.node.name() + ", " + obstacle)
                        .stream())
                .findFirst();
    }
}
