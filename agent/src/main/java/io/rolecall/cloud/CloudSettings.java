package io.rolecall.cloud;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part of a rules file that says how to read the cloud.
 *
 * @param cloud empty for {@code auto}
 * @param options each {@link CloudOption} that differs from its default, under a name such as {@code aws.tags}
 */
public record CloudSettings(
        Optional<Cloud> cloud, Map<String, String> options, Duration metadataRefresh, Duration apiRefresh) {
    public static final CloudSettings DEFAULT =
            new CloudSettings(Optional.empty(), Map.of(), Duration.ofMinutes(1), Duration.ofMinutes(30));

    /** Where a machine's own tags are read. */
    public enum TagSource {
        AUTO,
        IMDS,
        API
    }

    /** The settings of a cloud that has tags in both its metadata service and its API, and on groups of machines too. */
    public record Tagging(TagSource source, boolean groupTags) {
        public static final CloudOption.Flag GROUP_TAGS = new CloudOption.Flag("groupTags");
        private static final String TAGS = "tags";

        /** The option {@code tags}. The first source is the default. */
        public static CloudOption.Choice sourceOption(TagSource... sources) {
            return new CloudOption.Choice(
                    TAGS,
                    Stream.of(sources)
                            .map(source -> Text.lowerAscii(source.name()))
                            .toList());
        }
    }

    public CloudSettings {
        options = Map.copyOf(options);
    }

    /** How often an agent reads a source that comes by this route. */
    public Duration refresh(Route route) {
        return route == Route.API ? apiRefresh : metadataRefresh;
    }

    public String get(Cloud owner, CloudOption option) {
        return options.getOrDefault(owner.id() + "." + option.name(), option.standard());
    }

    public boolean isOn(Cloud owner, CloudOption.Flag flag) {
        return Boolean.parseBoolean(get(owner, flag));
    }

    public CloudSettings with(Cloud owner, CloudOption option, String value) {
        Map<String, String> changed = new HashMap<>(options);
        changed.compute(owner.id() + "." + option.name(), (_, _) -> value.equals(option.standard()) ? null : value);
        return new CloudSettings(cloud, changed, metadataRefresh, apiRefresh);
    }

    public Tagging tagging(Cloud owner, CloudOption.Choice source) {
        return new Tagging(
                TagSource.valueOf(get(owner, source).toUpperCase(Locale.ROOT)), isOn(owner, Tagging.GROUP_TAGS));
    }
}
