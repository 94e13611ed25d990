package io.rolecall.cloud.local;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.cloud.Answer;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.FailureStreak;
import io.rolecall.cloud.ReadPolicy;
import io.rolecall.cloud.Route;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Freshness;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Problem;
import io.rolecall.time.AgeTracker;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one cloud's facts up to date. It never sleeps and has no thread: its caller, which must be
 * a single thread, asks what is due and when.
 */
public final class Collector {

    /** One read of a source, and its failure if it had one. */
    public record Attempt(Source source, Optional<CloudException> failure) {}

    private static final class Slot {
        Instant readAt = Instant.MIN;
        Instant due = Instant.MIN;
        Instant throttledUntil = Instant.MIN;
        Instant dueWhileGated = Instant.MAX;

        @Nullable
        FailureStreak failures;
    }

    private final CloudReader reader;
    private final CloudSettings settings;
    private final ReadPolicy policy;
    private final InstantSource clock;
    private final Map<Source, Slot> slots = new EnumMap<>(Source.class);
    private Facts facts;
    private final AgeTracker age;
    private Instant assumedLaunch;
    private boolean gated;

    /** The time of the next read, which all the metadata sources that one call of {@link #readDue} reads have in common. */
    private @Nullable Instant nextMetadataRound;

    /** The times that it gives are on the steady clock. */
    public Collector(Cloud cloud, CloudReader reader, CloudSettings settings, ReadPolicy policy, Clocks clocks) {
        this.reader = reader;
        this.settings = settings;
        this.policy = policy;
        this.clock = clocks.steady();
        age = new AgeTracker(clocks);
        facts = Facts.unread(Optional.of(cloud));
        assumedLaunch = clocks.wall().instant();
    }

    public Facts facts() {
        return facts;
    }

    /** Stands in for the machine's launch time where the cloud gives none. */
    public void assumeLaunch(Instant time) {
        assumedLaunch = time;
    }

    /** Says whether the node has the gate, in which case a source that has failed is asked again sooner. */
    public void setGated(boolean gated) {
        this.gated = gated;
    }

    /**
     * Reads each needed source whose time has come, and those that it depends on, once.
     *
     * @param needs what is needed given some facts. It is asked again when the metadata is in.
     */
    public List<Attempt> readDue(Function<Facts, Set<Source>> needs) {
        List<Attempt> attempts = new ArrayList<>();
        nextMetadataRound = null;
        // The sources of one round may share a reply, so each answer is as old as the round.
        Instant start = clock.instant();
        Set<Source> readable = readable(needs.apply(facts));
        for (Source source : Source.values()) {
            if (readable.contains(source) && !due(source).isAfter(clock.instant())) {
                attempts.add(new Attempt(source, read(source, start)));
                if (source == Source.METADATA) {
                    readable = readable(needs.apply(facts));
                }
            }
        }
        reader.endRound();
        return attempts;
    }

    public Optional<Instant> nextDue(Set<Source> needed) {
        return readable(needed).stream().map(this::due).min(Comparator.naturalOrder());
    }

    /** How up to date the needed answers are. The warm pool's state bears on the gate alone, and so is left out. */
    public Freshness freshness(Set<Source> needed) {
        List<Slot> answered = readable(needed).stream()
                .filter(source -> source != Source.WARM_POOL
                        && facts.reading(source).known().isPresent())
                .map(this::slot)
                .toList();
        return new Freshness(
                answered.stream()
                        .map(slot -> slot.readAt)
                        .min(Comparator.naturalOrder())
                        .orElse(Instant.MAX),
                answered.stream().anyMatch(slot -> slot.failures != null));
    }

    /** Makes every source due now, or as soon as a {@code Retry-After} allows. */
    public void expedite() {
        slots.values().forEach(slot -> slot.due = slot.throttledUntil);
    }

    /** A problem for each needed source whose last good answer is still in use, though it can no longer be read. */
    public List<Problem> staleness(Set<Source> needed) {
        List<Problem> problems = new ArrayList<>();
        for (Source source : readable(needed)) {
            FailureStreak failures = slot(source).failures;
            if (failures != null
                    && facts.reading(source).known().isPresent()
                    && failures.isWorthReporting(clock.instant())) {
                problems.add(failures.asStaleAnswer("the last good answer for " + source.id()));
            }
        }
        return problems;
    }

    private Optional<CloudException> read(Source source, Instant start) {
        boolean hadAnswer = facts.reading(source).known().isPresent();
        try {
            succeeded(source, fetch(source), hadAnswer);
            slot(source).readAt = start;
            return Optional.empty();
        } catch (CloudException e) {
            return Optional.of(failed(source, e, hadAnswer));
        } catch (RuntimeException e) {
            return Optional.of(
                    failed(source, CloudException.unwrap(e, Route.API, "reading " + source.id()), hadAnswer));
        }
    }

    private Route fetch(Source source) throws CloudException {
        return switch (source) {
            case METADATA -> keep(reader.machine(), facts::withMachine);
            case WARM_POOL -> keep(reader.warming(), facts::withWarming);
            case TAGS -> keep(reader.tags(machine()), facts::withTags);
            case GROUP -> keep(reader.group(machine(), facts.tags()), facts::withGroup);
            case GROUP_TAGS -> keep(reader.groupTags(machine(), facts.group()), facts::withGroupTags);
        };
    }

    private <T> Route keep(Answer<T> answer, Function<Reading<T>, Facts> update) {
        facts = update.apply(answer.reading());
        return answer.route();
    }

    private void succeeded(Source source, Route route, boolean hadAnswer) {
        Instant now = clock.instant();
        Duration machineAge = age.since(machine().launched().orElse(assumedLaunch));
        boolean warming = source == Source.WARM_POOL && facts.warming().known().orElse(false);
        Slot fresh = new Slot();
        fresh.due = now.plus(
                warming
                        ? policy.whileWarming(Route.METADATA, settings.metadataRefresh())
                        : policy.afterSuccess(route, settings.refresh(route), machineAge));
        // These sources stay in step, so that the thread wakes once for all of them and they can share a reply.
        if (route == Route.METADATA && !warming) {
            nextMetadataRound = requireNonNullElse(nextMetadataRound, fresh.due);
            fresh.due = nextMetadataRound;
        }
        slots.put(source, fresh);
        if (!hadAnswer) {
            slots.forEach((other, slot) -> {
                if (reader.prerequisites(other).contains(source)) {
                    slot.due = slot.throttledUntil;
                }
            });
        }
    }

    private CloudException failed(Source source, CloudException failure, boolean hadAnswer) {
        Instant now = clock.instant();
        Slot slot = slot(source);
        FailureStreak failures = slot.failures != null ? slot.failures : new FailureStreak(failure, now);
        failures.add(failure);
        slot.failures = failures;
        slot.throttledUntil = now.plus(failure.retryAfter());
        slot.due = now.plus(policy.afterAgentFailure(settings, failure, failures.count(), hadAnswer));
        slot.dueWhileGated = now.plus(policy.afterAgentFailureWhileGated(failure));
        String reason = failures.reported().reason();
        facts = source == Source.METADATA && !hadAnswer
                ? facts.afterFailure(reason)
                : facts.afterFailure(source, reason);
        return failure;
    }

    private Instant due(Source source) {
        Slot slot = slot(source);
        return gated && slot.dueWhileGated.isBefore(slot.due) ? slot.dueWhileGated : slot.due;
    }

    private Set<Source> readable(Set<Source> needed) {
        Set<Source> readable = EnumSet.noneOf(Source.class);
        for (Source source : needed) {
            readable.add(Source.METADATA);
            if (facts.machine().known().isPresent()) {
                readable.add(source);
                readable.addAll(reader.prerequisites(source));
            }
        }
        return readable;
    }

    private Machine machine() {
        return facts.machine().known().orElseThrow();
    }

    private Slot slot(Source source) {
        return slots.computeIfAbsent(source, _ -> new Slot());
    }
}
