package io.rolecall.command.plan;

import io.rolecall.cli.facts.RemoteFacts;
import io.rolecall.cli.output.Printer;
import io.rolecall.cli.preview.NodePlan;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import io.rolecall.core.node.Key;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.rules.TagImport;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The tags that tell the Cluster Autoscaler what a group's nodes will look like, which it needs to scale from zero. */
record AutoscalerTags(Printer printer) {
    private static final TagsRead OF_AUTOSCALER =
            new TagsRead(Set.of(), List.of(), List.of(new TagImport.ClusterAutoscaler()), true, Optional.empty());

    /** The settings under which a machine's facts have its group's tags, which are the ones that the autoscaler reads. */
    static CloudSettings withGroupTags(CloudSettings settings) {
        return settings.with(Cloud.AWS, CloudSettings.Tagging.GROUP_TAGS, "true");
    }

    /** Prints all the tags for one machine. */
    void print(Plan plan, Facts facts) {
        Cloud cloud = facts.cloud().orElse(Cloud.AWS);
        if (!cloud.hasAutoscalerTags()) {
            throw new UsageException(
                    "on " + cloud.id() + " the Cluster Autoscaler reads no tags, so there are none to print");
        }
        Map<String, String> tags = tagsFor(
                plan,
                cloud,
                key -> printer.say(
                        "taint " + key.id() + " is left out, since the autoscaler's tags give a key only one effect"));
        tags.forEach((name, value) -> printer.line(name + "=" + value));
        plan.problems().forEach(problem -> printer.say(problem.describe()));
        if (tags.isEmpty()) {
            printer.say("no rule sets anything on a machine with these tags");
        }
    }

    /** What one group's tags should promise, and those that it has. */
    private record Group(Map<String, String> wanted, Tags present) {}

    /** Prints the tags that each group lacks. It tells whether every node's group could be checked. */
    boolean printMissing(List<NodePlan> plans, Clouds clouds, RemoteFacts source) throws IOException {
        List<NodePlan> scalable = plans.stream()
                .filter(plan -> clouds.cloudOf(plan.node())
                        .map(Cloud::hasAutoscalerTags)
                        .orElse(true))
                .toList();
        List<Query> queries = scalable.stream()
                .map(NodePlan::node)
                .map(node -> new Query(
                        node.name(),
                        node.providerId(),
                        node.created(),
                        clouds.cloudOf(node),
                        false,
                        _ -> Set.of(Source.METADATA, Source.TAGS, Source.GROUP, Source.GROUP_TAGS),
                        OF_AUTOSCALER,
                        false))
                .toList();
        List<Lookup> lookups = source.read(queries);
        Map<String, Group> groups = new TreeMap<>();
        Map<String, List<String>> uncheckedByReason = new TreeMap<>();
        for (int i = 0; i < queries.size(); i++) {
            Plan plan = scalable.get(i).plan();
            Facts facts =
                    Instance.only(lookups.get(i).instances(queries.get(i))).facts();
            Cloud cloud = facts.cloud().orElse(Cloud.NONE);
            // A scale set's tags are its machines' own, but an auto scaling group need not pass its tags on.
            Optional<Tags> present = (cloud == Cloud.AWS ? facts.groupTags() : facts.tags()).known();
            if (present.isEmpty() || plan.undecided() > 0) {
                String reason = facts.firstFailure(_ -> present.isEmpty())
                        .orElse("a rule is undecided; rolecall plan --all says why");
                uncheckedByReason
                        .computeIfAbsent(reason, _ -> new ArrayList<>())
                        .add(queries.get(i).nodeName());
                continue;
            }
            Map<String, String> wanted = tagsFor(plan, cloud, _ -> {});
            // A tag is a promise for every node of the group, so only what they all get counts.
            facts.group()
                    .known()
                    .flatMap(name -> name)
                    .ifPresent(name -> groups.computeIfAbsent(name, _ -> new Group(wanted, present.get()))
                            .wanted()
                            .entrySet()
                            .retainAll(wanted.entrySet()));
        }
        groups.values()
                .forEach(group -> group.wanted()
                        .entrySet()
                        .removeIf(tag -> group.present().get(tag.getKey()).equals(Optional.of(tag.getValue()))));
        int checked = groups.size();
        groups.values().removeIf(group -> group.wanted().isEmpty());
        groups.forEach((name, group) -> {
            printer.line("# " + Text.printable(name));
            group.wanted().forEach((tag, value) -> printer.line(tag + "=" + value));
        });
        uncheckedByReason.forEach((reason, names) -> printer.say("left out " + Text.nodes(names) + ": " + reason));
        printer.say("tags are missing on " + groups.size() + " of " + Text.count(checked, "group")
                + "; a group that has no node now is not seen");
        return uncheckedByReason.isEmpty();
    }

    private static Map<String, String> tagsFor(Plan plan, Cloud cloud, Consumer<Key> onSecondEffect) {
        Map<String, String> tags = new LinkedHashMap<>();
        for (Claim claim : plan.wanted().claims().values()) {
            String value = claim.target(null);
            if (value != null && !(claim.key() instanceof Key.Annotation)) {
                String effect = claim.key()
                        .asTaint()
                        .map(taint -> ":" + taint.effect().id())
                        .orElse("");
                if (tags.putIfAbsent(TagImport.ClusterAutoscaler.tagName(claim.key(), cloud), value + effect) != null) {
                    onSecondEffect.accept(claim.key());
                }
            }
        }
        return tags;
    }
}
