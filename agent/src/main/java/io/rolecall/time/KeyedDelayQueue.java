package io.rolecall.time;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Items that are each due at one time, in the order of those times. For one thread at a time. */
public final class KeyedDelayQueue<T> {
    private record Slot(Instant due, long order) {}

    private final NavigableMap<Slot, T> bySlot =
            new TreeMap<>(Comparator.comparing(Slot::due).thenComparingLong(Slot::order));
    private final Map<T, Slot> slots = new HashMap<>();
    private long added;

    /** This replaces any time that the item had. */
    public void put(T item, Instant due) {
        remove(item);
        Slot slot = new Slot(due, added++);
        slots.put(item, slot);
        bySlot.put(slot, item);
    }

    /** Tells whether the item was there. */
    public boolean remove(T item) {
        Slot slot = slots.remove(item);
        return slot != null && bySlot.remove(slot) != null;
    }

    public Optional<Instant> earliest() {
        return bySlot.isEmpty()
                ? Optional.empty()
                : Optional.of(bySlot.firstKey().due());
    }

    /** Removes and gives the earliest items that are due by this time, up to a limit. */
    public List<T> takeDue(Instant time, int limit) {
        List<T> due = new ArrayList<>();
        while (due.size() < limit
                && !bySlot.isEmpty()
                && !bySlot.firstKey().due().isAfter(time)) {
            due.add(requireNonNull(bySlot.pollFirstEntry()).getValue());
            slots.remove(due.getLast());
        }
        return due;
    }
}
