package io.rolecall.command.init;

import static java.util.stream.Collectors.toSet;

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
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Secrets;
import io.rolecall.core.facts.Source;
import io.rolecall.core.inference.SurveyedNode;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.Variable;
import io.rolecall.process.Environment;
import io.rolecall.process.Progress;
import io.rolecall.time.Clocks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Everything that can be learnt of a fleet's machines before there are any rules, for {@code init}.
 *
 * @param unread why the cloud told nothing of a machine, by its Node's name. If that is so for most, no facts are used at all.
 * @param settings gives the settings with which rules would find these tags
 */
public record MachineInventory(
        List<SurveyedNode> surveyed, Map<String, String> unread, boolean labelsOnly, SettingsFinder settings) {
    private static final TagsRead EVERY_TAG =
            new TagsRead(Set.of(), List.of(new Glob("*")), List.of(), true, Optional.empty());

    /** Finds out how a rules file has to be set up to read some variables. */
    public interface SettingsFinder {
        CloudSettings forReading(Set<Variable> variables) throws IOException;
    }

    /** Runs a read with some settings, and closes whatever that took. */
    private interface Reader {
        List<Facts> read(List<NodeState> nodes, CloudSettings settings) throws IOException;
    }

    public static MachineInventory ofSnapshot(List<NodeState> nodes, Path file) {
        Snapshot snapshot = new Snapshot(file);
        List<Query> queries = nodes.stream()
                .map(node -> query(node, Clouds.named(node.providerId()), TagsRead.NONE))
                .toList();
        return of(
                nodes,
                facts(queries, snapshot.read(queries)),
                variables -> readsTags(variables) ? snapshot.takenWith() : CloudSettings.DEFAULT);
    }

    public static MachineInventory ofClouds(List<NodeState> nodes, Environment environment, Progress progress)
            throws IOException {
        Reader reader = (some, settings) -> {
            try (Clouds clouds = new Clouds(settings, environment, Clocks.system())) {
                List<Query> queries = some.stream()
                        .map(node -> query(node, clouds.cloudOf(node), EVERY_TAG))
                        .toList();
                try {
                    return facts(queries, RemoteFacts.fromApi(clouds, progress).read(queries));
                } catch (CloudException e) {
                    return queries.stream()
                            .map(query -> query.unknown(e.reason()))
                            .toList();
                }
            }
        };
        CloudSettings widest = CloudSettings.DEFAULT;
        for (Cloud cloud : Cloud.values()) {
            for (CloudOption.Several option :
                    CloudProviders.tagOriginsOption(cloud).stream().toList()) {
                widest = widest.with(cloud, option, String.join(",", option.choices()));
            }
        }
        List<Facts> facts = reader.read(nodes, widest);
        return of(nodes, facts, variables -> narrowest(variables, nodes, facts, reader));
    }

    /** Where several things count as tags, each takes its own rights. So a few machines are read again, to see which ones are needed. */
    private static CloudSettings narrowest(
            Set<Variable> variables, List<NodeState> nodes, List<Facts> facts, Reader reader) throws IOException {
        CloudSettings settings = CloudSettings.DEFAULT;
        for (Cloud cloud : Cloud.values()) {
            CloudOption.Several option = CloudProviders.tagOriginsOption(cloud).orElse(null);
            if (option == null) {
                continue;
            }
            Set<String> needed = new LinkedHashSet<>();
            for (Variable tag : variables) {
                Predicate<Facts> hasIt = each -> tag.scope() == Variable.Scope.TAGS
                        && each.cloud().equals(Optional.of(cloud))
                        && each.tags()
                                .known()
                                .flatMap(tags -> tags.get(tag.name()))
                                .isPresent();
                List<NodeState> sample = IntStream.range(0, nodes.size())
                        .filter(i -> hasIt.test(facts.get(i)))
                        .limit(1)
                        .mapToObj(nodes::get)
                        .toList();
                for (String origin : sample.isEmpty() ? List.<String>of() : option.choices()) {
                    if (hasIt.test(reader.read(sample, settings.with(cloud, option, origin))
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

    private static boolean readsTags(Set<Variable> variables) {
        return variables.stream().anyMatch(variable -> variable.scope() == Variable.Scope.TAGS);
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

    private static List<Facts> facts(List<Query> queries, List<Lookup> lookups) {
        return IntStream.range(0, queries.size())
                .mapToObj(i ->
                        Instance.only(lookups.get(i).instances(queries.get(i))).facts())
                .toList();
    }

    private static MachineInventory of(List<NodeState> nodes, List<Facts> facts, SettingsFinder settings) {
        Map<String, String> unread = new LinkedHashMap<>();
        for (int i = 0; i < nodes.size(); i++) {
            String name = nodes.get(i).name();
            facts.get(i)
                    .firstFailure(source -> source == Source.METADATA || source == Source.TAGS)
                    .ifPresent(reason -> unread.put(name, reason));
        }
        boolean labelsOnly = 2 * unread.size() >= nodes.size();
        // A tag that looks like a secret on one machine may be one on all, and a draft would put its values in a file.
        Set<String> secret = facts.stream()
                .flatMap(each -> Secrets.among(each, _ -> false).stream())
                .collect(toSet());
        List<SurveyedNode> surveyed = IntStream.range(0, nodes.size())
                .filter(i -> labelsOnly || !unread.containsKey(nodes.get(i).name()))
                .mapToObj(i -> SurveyedNode.of(
                        nodes.get(i),
                        labelsOnly
                                ? Facts.unread(Optional.empty())
                                : facts.get(i).keepingTags(name -> !secret.contains(name))))
                .toList();
        return new MachineInventory(surveyed, unread, labelsOnly, settings);
    }
}
