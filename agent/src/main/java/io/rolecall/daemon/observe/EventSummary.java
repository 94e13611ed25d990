package io.rolecall.daemon.observe;

import static java.util.Objects.requireNonNull;

import io.rolecall.kube.node.Events;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps something that happens to a whole fleet from becoming an Event for each Node. One summary takes the Events of one reason. The
 * log and {@code status} still have every one.
 */
final class EventSummary {
    private static final Duration WINDOW = Duration.ofMinutes(1);

    /** So many Nodes in each window get Events of their own. */
    private static final int NODES_WITH_OWN_EVENTS = 10;

    private static final Duration GATHERING = Duration.ofSeconds(15);

    private final Set<String> withOwnEvents = new HashSet<>();
    private final Set<String> summarised = new HashSet<>();
    private Instant windowEnds = Instant.MIN;
    private Events.@Nullable Draft example;
    private Instant due = Instant.MAX;

    /** Tells whether the Event has been taken into the next summary, and so is not to be sent. */
    boolean absorbs(Events.Draft event, Instant now) {
        if (!now.isBefore(windowEnds)) {
            withOwnEvents.clear();
            windowEnds = now.plus(WINDOW);
        }
        if (withOwnEvents.size() < NODES_WITH_OWN_EVENTS || withOwnEvents.contains(event.nodeName())) {
            withOwnEvents.add(event.nodeName());
            return false;
        }
        if (example == null) {
            example = event;
            due = now.plus(GATHERING);
        }
        summarised.add(event.nodeName());
        return true;
    }

    /** When the next summary is to be sent; empty if there is nothing to sum up. */
    Optional<Instant> due() {
        return example == null ? Optional.empty() : Optional.of(due);
    }

    /** The summary, as an Event about the first of its Nodes. It must be due. */
    Events.Draft take() {
        Events.Draft first = requireNonNull(example);
        int others = summarised.size() - 1;
        example = null;
        summarised.clear();
        String what = switch (first.reason()) {
            case PROBLEM -> "have problems, which rolecall status lists. This one's is ";
            case HELD -> "have changes that are held, which rolecall approve --all --dry-run lists. Here, ";
            case APPROVED, CHANGED -> "have had changes. Here, ";
        };
        return others == 0 ? first : first.saying("this Node and " + others + " more " + what + first.message());
    }
}
