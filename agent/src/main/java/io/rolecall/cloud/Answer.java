package io.rolecall.cloud;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Tags;
import java.util.Map;

/** A value from the cloud, with the name of the API that gave it. */
public record Answer<T>(T value, String origin, Route route) {

    /** The warm-pool state on a cloud that has no warm pools. */
    public static final Answer<Boolean> NOT_WARMING =
            new Answer<>(false, "not read: only AWS has warm pools", Route.API);

    /** The answer when {@code groupTags} is off. */
    public static Answer<Tags> noGroupTags(Cloud cloud) {
        return new Answer<>(
                Tags.of(cloud, Map.of()), "not read: " + cloud.id() + ".groupTags is false", Route.METADATA);
    }

    public Reading<T> reading() {
        return new Reading.Known<>(value, origin);
    }
}
