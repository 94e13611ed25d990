package io.rolecall.core.facts;

import io.rolecall.core.Text;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Where a machine runs. This holds only what the planner has to know of a cloud; the rest is in its {@code CloudProvider},
 * which does input and output and so cannot be part of the core.
 */
public enum Cloud {
    AWS(TagNames.EXACT),
    AZURE(TagNames.ANY_CASE_WITHOUT_SLASH),
    NONE(TagNames.EXACT);

    /** How a cloud treats the names of tags. */
    public enum TagNames {
        EXACT,
        ANY_CASE_WITHOUT_SLASH;

        public boolean ignoresCase() {
            return this == ANY_CASE_WITHOUT_SLASH;
        }

        public boolean mayHaveSlash() {
            return this == EXACT;
        }
    }

    private final TagNames tagNames;

    Cloud(TagNames tagNames) {
        this.tagNames = tagNames;
    }

    /** The name in rules files and in {@code metadata.cloud}. */
    public String id() {
        return Text.lowerAscii(name());
    }

    public static Optional<Cloud> of(String id) {
        return Arrays.stream(values()).filter(cloud -> cloud.id().equals(id)).findFirst();
    }

    public static List<String> ids() {
        return Arrays.stream(values()).map(Cloud::id).toList();
    }

    /** The ids as a message offers them: {@code a, b or none}. */
    public static String choices() {
        List<String> ids = ids();
        return String.join(", ", ids.subList(0, ids.size() - 1)) + " or " + ids.getLast();
    }

    public TagNames tagNames() {
        return tagNames;
    }

    /** Two names that compare as equal are the same tag. */
    public Comparator<String> tagOrder() {
        return tagNames.ignoresCase() ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder();
    }
}
