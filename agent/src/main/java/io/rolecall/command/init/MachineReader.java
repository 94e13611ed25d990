package io.rolecall.command.init;

import io.rolecall.cli.facts.RemoteFacts;
import io.rolecall.cli.facts.Snapshot;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudOption;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.Variable;
import io.rolecall.process.Environment;
import io.rolecall.process.Progress;
import io.rolecall.time.Clocks;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads all that can be learnt of machines before there are any rules. */
interface MachineReader {
    /** One for each Node, in order. That of a machine which cannot be read says why. */
    List<Instance> read(List<NodeState> nodes) throws IOException;

    /** The settings with which rules would find these variables, given what {@link #read} has found. */
    CloudSettings settingsFor(Set<Variable> variables, MachineInventory inventory) throws IOException;

    /** Takes the machines from a saved file. */
    record OfSnapshot(Snapshot snapshot) implements MachineReader {
        @Override
        public List<Instance> read(List<NodeState> nodes) {
            List<Query> queries = nodes.stream()
                    .map(node -> query(node, Clouds.named(node.providerId()), TagsRead.NONE))
                    .toList();
            return instances(queries, snapshot.read(queries));
        }

        @Override
        public CloudSettings settingsFor(Set<Variable> variables, MachineInventory inventory) {
            return variables.stream().anyMatch(variable -> variable.scope() == Variable.Scope.TAGS)
                    ? snapshot.takenWith()
                    : CloudSettings.DEFAULT;
        }
    }

    /** Asks the clouds' APIs, with the caller's credentials. */
    record OfClouds(Environment environment, Progress progress) implements MachineReader {
        private static final TagsRead EVERY_TAG =
                new TagsRead(Set.of(), List.of(new Glob("*")), List.of(), true, Optional.empty());

        @Override
        public List<Instance> read(List<NodeState> nodes) throws IOException {
            CloudSettings widest = CloudSettings.DEFAULT;
            for (Cloud cloud : Cloud.values()) {
                for (CloudOption.Several option :
                        CloudProviders.tagOriginsOption(cloud).stream().toList()) {
                    widest = widest.with(cloud, option, String.join(",", option.choices()));
                }
            }
            return read(nodes, widest);
        }

        private List<Instance> read(List<NodeState> nodes, CloudSettings settings) throws IOException {
            try (Clouds clouds = new Clouds(settings, environment, Clocks.system())) {
                List<Query> queries = nodes.stream()
                        .map(node -> query(node, clouds.cloudOf(node), EVERY_TAG))
                        .toList();
                try {
                    return instances(
                            queries, RemoteFacts.fromApi(clouds, progress).read(queries));
                } catch (CloudException e) {
                    return queries.stream()
                            .map(query -> Instance.of(query.unknown(e.reason())))
                            .toList();
                }
            }
        }

        /** Where several things count as tags, each takes its own rights. So a few machines are read again, to see which ones are needed. */
        @Override
        public CloudSettings settingsFor(Set<Variable> variables, MachineInventory inventory) throws IOException {
            CloudSettings settings = CloudSettings.DEFAULT;
            for (Cloud cloud : Cloud.values()) {
                CloudOption.Several option =
                        CloudProviders.tagOriginsOption(cloud).orElse(null);
                if (option == null) {
                    continue;
                }
                Set<String> needed = new LinkedHashSet<>();
                for (Variable tag : variables) {
                    Predicate<Instance> hasIt = each -> tag.scope() == Variable.Scope.TAGS
                            && each.facts().cloud().equals(Optional.of(cloud))
                            && each.facts()
                                    .tags()
                                    .known()
                                    .flatMap(tags -> tags.get(tag.name()))
                                    .isPresent();
                    List<NodeState> sample = inventory.chosen().stream()
                            .filter(each -> hasIt.test(each.instance()))
                            .limit(1)
                            .map(MachineInventory.Entry::node)
                            .toList();
                    for (String origin : sample.isEmpty() ? List.<String>of() : option.choices()) {
                        if (hasIt.test(read(sample, settings.with(cloud, option, origin))
                                .getFirst())) {
                            needed.add(origin);
                            break;
                        }
                    }
                }
                settings = needed.isEmpty() ? settings : settings.with(cloud, option, String.join(",", needed));
            }
            return settings;
        }
    }

    private static Query query(NodeState node, Optional<Cloud> cloud, TagsRead tags) {
        return new Query(
                node.name(),
                node.providerId(),
                node.created(),
                cloud,
                false,
                _ -> Set.of(Source.METADATA, Source.TAGS, Source.GROUP),
                tags,
                false);
    }

    private static List<Instance> instances(List<Query> queries, List<Lookup> lookups) {
        return IntStream.range(0, queries.size())
                .mapToObj(i -> Instance.only(lookups.get(i).instances(queries.get(i))))
                .toList();
    }
}
