package io.rolecall.cloud.aws;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.Transport;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import io.rolecall.process.Environment;
import io.rolecall.time.AgeTracker;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses between IMDS and the APIs, and decides when an empty answer can be believed. */
public final class AwsReader implements CloudReader {
    private static final String GROUP_TAG = "aws:autoscaling:groupName";
    static final Duration SETTLING = Duration.ofMinutes(2);
    static final Answer<Tags> IN_NO_GROUP =
            new Answer<>(Tags.of(Cloud.AWS, Map.of()), "not read: the instance is in no group", Route.METADATA);

    private final CloudSettings.Tagging settings;
    private final Environment environment;
    private final Transport transport;
    private final Clocks clocks;
    private final AgeTracker age;
    private final Predicate<String> wantedTags;
    private final Imds imds;
    private @Nullable AwsApis apis;

    public AwsReader(
            CloudSettings.Tagging settings,
            Environment environment,
            Transport transport,
            Clocks clocks,
            TagSelection tags) {
        this.settings = settings;
        this.environment = environment;
        this.transport = transport;
        this.clocks = clocks;
        age = new AgeTracker(clocks);
        wantedTags = tags.group() || settings.groupTags() ? tags.names().or(GROUP_TAG::equals) : tags.names();
        imds = new Imds(AwsEndpoints.imds(environment), transport);
    }

    @Override
    public Set<Source> prerequisites(Source source) {
        return switch (source) {
            case GROUP -> Set.of(Source.TAGS);
            case GROUP_TAGS -> settings.groupTags() ? Set.of(Source.TAGS, Source.GROUP) : Set.of();
            default -> Set.of();
        };
    }

    @Override
    public Answer<Machine> machine() throws CloudException {
        return new Answer<>(imds.machine(), Imds.NAME, Route.METADATA);
    }

    @Override
    public Answer<Boolean> warming() throws CloudException {
        return new Answer<>(imds.warming(), Imds.NAME, Route.METADATA);
    }

    @Override
    public Answer<Tags> tags(Machine machine) throws CloudException {
        Optional<Imds.TagListing> shown =
                settings.source() == CloudSettings.TagSource.API ? Optional.empty() : imds.tags(wantedTags);
        if (shown.isEmpty() && settings.source() == CloudSettings.TagSource.IMDS) {
            throw CloudException.refused(
                    Route.METADATA,
                    "IMDS does not show this instance's tags; enable InstanceMetadataTags, or set aws.tags to auto or api");
        }
        if (shown.isPresent()) {
            Tags fetched = Tags.of(Cloud.AWS, shown.get().values());
            return believed(
                    new Answer<>(fetched, Imds.NAME, Route.METADATA),
                    shown.get().names().isEmpty(),
                    machine);
        }
        Answer<Tags> answer = apis(machine).ec2().tags(machine.resource());
        return believed(answer, answer.value().byName().isEmpty(), machine);
    }

    @Override
    public Answer<Optional<String>> group(Machine machine, Reading<Tags> tags) throws CloudException {
        if (tags instanceof Reading.Unknown<Tags> unknown && settings.source() == CloudSettings.TagSource.IMDS) {
            throw blockedBy(unknown);
        }
        if (tags instanceof Reading.Known<Tags> known) {
            return groupIn(known.value());
        }
        Answer<Optional<String>> answer = apis(machine).autoScaling().group(machine.resource());
        return believed(answer, answer.value().isEmpty(), machine);
    }

    @Override
    public Answer<Tags> groupTags(Machine machine, Reading<Optional<String>> group) throws CloudException {
        if (!settings.groupTags()) {
            return Answer.noGroupTags(Cloud.AWS);
        }
        if (group instanceof Reading.Unknown<Optional<String>> unknown) {
            throw blockedBy(unknown);
        }
        Optional<String> name = group.known().orElseThrow();
        return name.isPresent() ? apis(machine).autoScaling().tags(name.get()) : IN_NO_GROUP;
    }

    /** EC2 is eventually consistent, and has been seen to list no tags for an instance that was launched with some. */
    private <T> Answer<T> believed(Answer<T> answer, boolean empty, Machine machine) throws CloudException {
        if (empty
                && machine.launched()
                        .filter(launch -> age.since(launch).compareTo(SETTLING) < 0)
                        .isPresent()) {
            throw tooEarly(answer.origin(), answer.route());
        }
        return answer;
    }

    static CloudException tooEarly(String origin, Route route) {
        return new CloudException(
                CloudException.Kind.TOO_EARLY,
                route,
                origin
                        + " lists nothing yet, which is not believed in an instance's first two minutes; it will be asked again");
    }

    static Answer<Optional<String>> groupIn(Tags tags) {
        return new Answer<>(tags.get(GROUP_TAG), "the tag " + GROUP_TAG, Route.METADATA);
    }

    private static CloudException blockedBy(Reading.Unknown<?> prerequisite) {
        return CloudException.refused(Route.METADATA, prerequisite.reason());
    }

    private AwsApis apis(Machine machine) {
        if (apis == null) {
            SdkClients clients = new SdkClients(machine.get("region").orElseThrow(), environment, transport, Route.API);
            apis = new AwsApis(clients, new AwsCredentialSource(clients, imds::credentials, clocks.wall()));
        }
        return apis;
    }
}
