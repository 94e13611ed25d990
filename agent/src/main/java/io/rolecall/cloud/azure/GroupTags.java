package io.rolecall.cloud.azure;

import static java.util.Objects.requireNonNull;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.facts.Tags;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Adds the tags of scale sets and resource groups to one batch of machines, and asks for each resource's only once. */
final class GroupTags {
    private final ResourceManager api;
    private final ReadLimits limits;
    private final CloudSettings.Tagging settings;
    private final Map<String, Tags> answers = new HashMap<>();
    private final Map<String, CloudException> failures = new HashMap<>();

    GroupTags(ResourceManager api, ReadLimits limits, CloudSettings.Tagging settings) {
        this.api = api;
        this.limits = limits;
        this.settings = settings;
    }

    Lookup complete(ApiMachine machine, Query query) {
        Facts facts = machine.facts();
        Optional<CloudException> failure = Optional.empty();
        if (!settings.groupTags()) {
            facts = facts.withGroupTags(Answer.noGroupTags(Cloud.AZURE).reading());
        } else if (query.needs().apply(facts).contains(Source.GROUP_TAGS)) {
            try {
                Tags tags = ofScaleSet(machine).over(of(machine.id().resourceGroup()));
                facts = facts.withGroupTags(new Reading.Known<>(tags, ResourceManager.NAME));
            } catch (CloudException e) {
                facts = facts.afterFailure(Source.GROUP_TAGS, e.reason());
                failure = Optional.of(e);
            }
        }
        return new Lookup.Found(
                List.of(new Instance(
                        facts,
                        machine.names(),
                        // The resource group stands for the network, which takes another permission to read.
                        Text.lowerAscii(machine.id().resourceGroup()),
                        false,
                        Optional.of(machine.lacks()))),
                failure);
    }

    /** A uniform set's tags are already the machine's own. The agent repeats them here unless it reads the API too. */
    private Tags ofScaleSet(ApiMachine machine) throws CloudException {
        Tags none = Tags.of(Cloud.AZURE, Map.of());
        if (machine.id().uniformSet().isPresent()) {
            return settings.source() == CloudSettings.TagSource.API ? none : machine.tags();
        }
        return machine.scaleSetId().isPresent() ? of(machine.scaleSetId().get()) : none;
    }

    private Tags of(String resourceId) throws CloudException {
        if (!answers.containsKey(resourceId) && !failures.containsKey(resourceId)) {
            try {
                answers.put(resourceId, limits.tagsOf(resourceId, () -> api.tags(resourceId)));
            } catch (CloudException e) {
                failures.put(resourceId, e);
            }
        }
        Tags tags = answers.get(resourceId);
        if (tags == null) {
            throw requireNonNull(failures.get(resourceId));
        }
        return tags;
    }
}
