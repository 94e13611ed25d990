package io.rolecall.core.facts;

import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Everything known about the machine at one moment.
 *
 * @param cloud empty while there is no evidence of which cloud this is
 * @param warming whether the instance is headed for a warm pool, where it must not receive pods
 * @param group the name of the auto scaling group or scale set, if the machine is in one
 */
public record Facts(
        Optional<Cloud> cloud,
        Reading<Machine> machine,
        Reading<Boolean> warming,
        Reading<Tags> tags,
        Reading<Optional<String>> group,
        Reading<Tags> groupTags) {

    /** Before the cloud has been asked. */
    public static Facts unread(Optional<Cloud> cloud) {
        return new Facts(
                cloud,
                Reading.pending(Source.METADATA),
                Reading.pending(Source.WARM_POOL),
                Reading.pending(Source.TAGS),
                Reading.pending(Source.GROUP),
                Reading.pending(Source.GROUP_TAGS));
    }

    /** Complete facts that did not come from a cloud. */
    public static Facts given(Cloud cloud, Map<String, String> metadata, Map<String, String> tags, String origin) {
        return new Facts(
                Optional.of(cloud),
                new Reading.Known<>(new Machine(metadata, "", Optional.empty()), origin),
                new Reading.Known<>(false, origin),
                new Reading.Known<>(Tags.of(cloud, tags), origin),
                new Reading.Known<>(Optional.ofNullable(metadata.get("group")), origin),
                new Reading.Known<>(Tags.of(cloud, Map.of()), origin));
    }

    public Reading<?> reading(Source source) {
        return switch (source) {
            case METADATA -> machine;
            case WARM_POOL -> warming;
            case TAGS -> tags;
            case GROUP -> group;
            case GROUP_TAGS -> groupTags;
        };
    }

    /** Why the first of these sources that is unknown is so. */
    public Optional<String> firstFailure(Predicate<Source> among) {
        for (Source source : Source.values()) {
            if (among.test(source) && reading(source) instanceof Reading.Unknown<?> unknown) {
                return Optional.of(unknown.reason());
            }
        }
        return Optional.empty();
    }

    /** A tag of the machine, else of its group. The group's tags matter only when the machine lacks this one. */
    public Reading<Optional<String>> tag(String name) {
        Reading<Optional<String>> own = tags.map(all -> all.get(name));
        return own.known().filter(Optional::isEmpty).isPresent() ? groupTags.map(all -> all.get(name)) : own;
    }

    /** The tags whose values are certain. There may be more while {@link #groupTags} is unknown. */
    public Reading<Tags> certainTags() {
        return tags.map(own -> groupTags.known().map(own::over).orElse(own));
    }

    public Reading<Optional<String>> metadata(String field) {
        if (field.equals("cloud") && cloud.isPresent()) {
            return new Reading.Known<>(cloud.map(Cloud::id), "detected");
        }
        return field.equals("group") ? group : machine.map(known -> known.get(field));
    }

    public Facts withMachine(Reading<Machine> reading) {
        return new Facts(cloud, reading, warming, tags, group, groupTags);
    }

    public Facts withWarming(Reading<Boolean> reading) {
        return new Facts(cloud, machine, reading, tags, group, groupTags);
    }

    public Facts withTags(Reading<Tags> reading) {
        return new Facts(cloud, machine, warming, reading, group, groupTags);
    }

    public Facts withGroup(Reading<Optional<String>> reading) {
        return new Facts(cloud, machine, warming, tags, reading, groupTags);
    }

    public Facts withGroupTags(Reading<Tags> reading) {
        return new Facts(cloud, machine, warming, tags, group, reading);
    }

    /** These facts after a failure to read a source. If the source has answered before, that answer is kept. */
    public Facts afterFailure(Source source, String reason) {
        if (reading(source).known().isPresent()) {
            return this;
        }
        return switch (source) {
            case METADATA -> withMachine(Reading.failed(source, reason));
            case WARM_POOL -> withWarming(Reading.failed(source, reason));
            case TAGS -> withTags(Reading.failed(source, reason));
            case GROUP -> withGroup(Reading.failed(source, reason));
            case GROUP_TAGS -> withGroupTags(Reading.failed(source, reason));
        };
    }

    /** These facts when the cloud as a whole is out of reach. */
    public Facts afterFailure(String reason) {
        Facts facts = this;
        for (Source source : Source.values()) {
            facts = facts.afterFailure(source, reason);
        }
        return facts;
    }

    /** These facts, with an earlier answer about the same machine in place of each that is now unknown. */
    public Facts orEarlier(Facts earlier) {
        return new Facts(
                cloud,
                machine.or(earlier.machine),
                warming.or(earlier.warming),
                tags.or(earlier.tags),
                group.or(earlier.group),
                groupTags.or(earlier.groupTags));
    }

    /** These facts with only the tags whose names are accepted. */
    public Facts keepingTags(Predicate<String> names) {
        return withTags(tags.map(all -> all.keeping(names))).withGroupTags(groupTags.map(all -> all.keeping(names)));
    }
}
