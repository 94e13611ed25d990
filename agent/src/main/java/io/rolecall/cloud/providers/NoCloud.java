package io.rolecall.cloud.providers;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.Route;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Tags;
import java.util.Map;
import java.util.Optional;

/** {@code cloud: none}: there are no tags and no metadata, and that is known. */
final class NoCloud implements CloudReader {
    static final String ORIGIN = "not read: cloud is none";

    @Override
    public Answer<Machine> machine() {
        return answer(new Machine(Map.of(), "", Optional.empty()));
    }

    @Override
    public Answer<Boolean> warming() {
        return answer(false);
    }

    @Override
    public Answer<Tags> tags(Machine machine) {
        return answer(Tags.of(Cloud.NONE, Map.of()));
    }

    @Override
    public Answer<Optional<String>> group(Machine machine, Reading<Tags> tags) {
        return answer(Optional.empty());
    }

    @Override
    public Answer<Tags> groupTags(Machine machine, Reading<Optional<String>> group) {
        return tags(machine);
    }

    private static <T> Answer<T> answer(T value) {
        return new Answer<>(value, ORIGIN, Route.API);
    }
}
