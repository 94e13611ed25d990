package io.rolecall.core.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What Rolecall has recorded on a Node, for all of its installations. Several can share a Node.
 *
 * @param entries the value that each key was given, and the one to restore
 * @param newer whether a later version wrote the record, in which case it may only be added to
 * @param owned the owned list: the keys that Rolecall added. The admission policy lets a key join it only within the
 *     permit, and so can let a listed key be removed after the permit has been narrowed.
 * @param waiting the plan that each installation has put off, if it has
 * @param histories what each installation has done in the past. {@link #history} also answers for one that has stored none.
 * @param lastCounted the time in {@link History#DISRUPTED_LABEL}, if the Node counts against the budget. It is kept apart from the
 *     histories because a label still fits on a Node whose annotations are full.
 */
public record Ledger(
        NavigableMap<Key, Entry> entries,
        List<Problem> problems,
        boolean newer,
        NavigableSet<Key> owned,
        Map<String, Waiting> waiting,
        Map<String, History> histories,
        Optional<Instant> lastCounted) {
    public static final Ledger EMPTY =
            new Ledger(new TreeMap<>(), List.of(), false, new TreeSet<>(), Map.of(), Map.of(), Optional.empty());

    /** The installation of an entry or problem that names none. The first agent to find one takes it over. */
    public static final String NO_INSTALLATION = "";

    public static final int MAX_RULE_NAME = 100;

    /** For each installation. */
    public static final int MAX_PROBLEMS = 20;

    /** With the owned list and the problems, this stays under the 256 KiB that all of a Node's annotations may take. */
    public static final int MAX_ENTRY_BYTES = 168 * 1024;

    /** The policy searches the owned list once for each key, and exceeds CEL's cost limit at twice this length. */
    public static final int MAX_OWNED_KEYS = 500;

    public static final int MAX_OWNED_BYTES = 40 * 1024;

    /** The value that a rule gave a key, and the one that it had before. Null stands for an absent key. */
    public record Entry(
            String rule, @Nullable String value, @Nullable String previous, String installation) {
        private static final int PUNCTUATION_BYTES = 62;

        /** Whether the key was absent before, so that releasing it means removing it. */
        public boolean isAddition() {
            return previous == null && value != null;
        }

        /** Whether a key that now has this value still has the one that the rule gave it. */
        public boolean isInForce(@Nullable String current) {
            return Objects.equals(value, current);
        }

        public Entry withInstallation(String name) {
            return new Entry(rule, value, previous, name);
        }

        /** No less than the room that this entry takes in the annotation. */
        public int bytes(Key key) {
            return PUNCTUATION_BYTES
                    + key.id().length()
                    + rule.getBytes(UTF_8).length
                    + installation.length()
                    + jsonBytes(String.valueOf(value))
                    + jsonBytes(String.valueOf(previous));
        }

        private static int jsonBytes(String text) {
            int bytes = 0;
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                bytes += c < ' ' ? "\\u0000".length() : c == '"' || c == '\\' ? 2 : c < 0x80 ? 1 : 3;
            }
            return bytes;
        }
    }

    public Ledger {
        entries = Collections.unmodifiableNavigableMap(new TreeMap<>(entries));
        problems = List.copyOf(problems);
        owned = Collections.unmodifiableNavigableSet(new TreeSet<>(owned));
        waiting = Map.copyOf(waiting);
        histories = Map.copyOf(histories);
    }

    /** The installations that have anything on record, which may include {@link #NO_INSTALLATION}. */
    public NavigableSet<String> installations() {
        NavigableSet<String> names = new TreeSet<>();
        entries.values().forEach(entry -> names.add(entry.installation()));
        problems.forEach(problem -> names.add(problem.installation()));
        names.addAll(waiting.keySet());
        names.addAll(histories.keySet());
        return names;
    }

    /** Whether something that names {@code owner} is this installation's to change. */
    public static boolean belongsTo(String installation, String owner) {
        return owner.equals(installation) || owner.equals(NO_INSTALLATION);
    }

    public Ledger withEntries(NavigableMap<Key, Entry> replacement) {
        return new Ledger(replacement, problems, newer, owned, waiting, histories, lastCounted);
    }

    public Ledger withOwned(NavigableSet<Key> replacement) {
        return new Ledger(entries, problems, newer, replacement, waiting, histories, lastCounted);
    }

    /** Records the plan that an installation has put off, or that it has none. */
    public Ledger withWaiting(String installation, Optional<Waiting> plan) {
        Map<String, Waiting> all = new HashMap<>(waiting);
        plan.ifPresentOrElse(present -> all.put(installation, present), () -> all.remove(installation));
        return newer ? this : new Ledger(entries, problems, false, owned, all, histories, lastCounted);
    }

    /** The plan that an installation has put off, if it has. */
    public Optional<Waiting> waitingOf(String installation) {
        return Optional.ofNullable(waiting.get(installation));
    }

    /**
     * An installation's history. Earlier versions stored none. A Node on which one of those left a plan waiting, or keys and no
     * problem, was in service.
     */
    public History history(String installation) {
        History stored = histories.get(installation);
        if (stored != null) {
            return stored;
        }
        return History.blank(waiting.containsKey(installation)
                || (entries.values().stream().anyMatch(entry -> belongsTo(installation, entry.installation()))
                        && problems.stream().noneMatch(problem -> belongsTo(installation, problem.installation()))));
    }

    /** Whether some other installation asks for the key, though the Node had it before. */
    public boolean isInheritedByOtherThan(String installation, Key key) {
        return histories.entrySet().stream()
                .anyMatch(each -> !each.getKey().equals(installation)
                        && each.getValue().inherited().contains(key));
    }

    /** It stores nothing that {@link #history} would say anyway, so that an upgrade need not write to every Node. */
    public Ledger withHistory(String installation, History history) {
        if (newer || history.equals(history(installation))) {
            return this;
        }
        Map<String, History> all = new HashMap<>(histories);
        all.put(installation, history);
        return new Ledger(entries, problems, false, owned, waiting, all, lastCounted);
    }

    /** Forgets an installation's past. The Node goes on counting against the budget only for another installation's change. */
    public Ledger withoutHistory(String installation) {
        Map<String, History> all = new HashMap<>(histories);
        all.remove(installation);
        Ledger rest = new Ledger(entries, problems, false, owned, waiting, all, Optional.empty());
        return newer ? this : rest.withLastCounted(rest.lastCountedInHistories());
    }

    /** The time of the latest change for which any installation's history has the Node count against the budget. */
    public Optional<Instant> lastCountedInHistories() {
        return histories.values().stream()
                .flatMap(history -> history.counted().stream())
                .map(History.Counted::time)
                .max(Comparator.naturalOrder());
    }

    public Ledger withLastCounted(Optional<Instant> time) {
        return new Ledger(entries, problems, newer, owned, waiting, histories, time);
    }

    /** Replaces one installation's problems, and leaves the others' as they are. */
    public Ledger withProblems(String installation, List<Problem> own) {
        List<Problem> all = new ArrayList<>(problems);
        all.removeIf(problem -> belongsTo(installation, problem.installation()));
        capped(own).forEach(problem -> all.add(problem.withInstallation(installation)));
        // Every installation must arrive at the same order, or they would take turns to rewrite the annotation.
        all.sort(Comparator.comparing(Problem::installation));
        return new Ledger(entries, all, newer, owned, waiting, histories, lastCounted);
    }

    private static List<Problem> capped(List<Problem> all) {
        if (all.size() <= MAX_PROBLEMS) {
            return all;
        }
        // A decision rests on the record of a false claim, so that is never left out.
        List<Problem> kept = all.stream()
                .sorted(Comparator.comparing(problem -> !problem.isAbout(Subject.Part.FALSE_CLAIM)))
                .limit(MAX_PROBLEMS - 1)
                .collect(Collectors.toCollection(ArrayList::new));
        kept.add(new Problem(
                Subject.Part.ROLECALL, (all.size() - kept.size()) + " more problems are in the agent's log"));
        return kept;
    }
}
