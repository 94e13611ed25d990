package io.rolecall.core.plan;

import io.rolecall.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** What can befall a {@link World}. */
final class Happenings {
    private Happenings() {}

    record Happening(String name, Consumer<World> effect) {
        @Override
        public String toString() {
            return name;
        }
    }

    /** Those after which the agent still knows all that it has done, and nobody else has touched its keys. */
    static List<Happening> orderly() {
        List<Happening> all = new ArrayList<>();
        Map<String, List<String>> values = new TreeMap<>(Map.of(
                "role",
                List.of("worker", "gpu", "gpu,ci", "theirs", "master", "not valid"),
                "team",
                List.of("a", "original", "not valid"),
                "single",
                List.of("yes"),
                "l/extra",
                List.of("x", "not valid"),
                "l/foreign",
                List.of("stolen"),
                "group",
                List.of("GPU-1", "web-22", "plain"),
                "note",
                List.of("any \"text\"\n"),
                "c:a",
                List.of("1", "not valid"),
                "c:b",
                List.of("2", "not valid")));
        values.forEach((tag, choices) -> {
            choices.forEach(
                    value -> all.add(new Happening("tag " + tag + "=" + value, world -> world.tags.put(tag, value))));
            all.add(new Happening("untag " + tag, world -> world.tags.remove(tag)));
        });
        for (String rule : World.RULES.keySet()) {
            all.add(new Happening("toggle rule " + rule, world -> toggle(world.enabled, rule)));
            all.add(new Happening("rename rule " + rule, world -> toggle(world.renamed, rule)));
        }
        // These are listed several times, since the faults that matter need two or three of them in a row.
        for (int i = 0; i < 3; i++) {
            all.add(new Happening("toggle a narrower permit", world -> world.narrowed = !world.narrowed));
            all.add(new Happening("the former pod overlaps", World::overlap));
        }
        all.add(new Happening("a second instance is installed", world -> world.secondInstance = true));
        all.add(new Happening("outage", world -> world.outage = true));
        all.add(new Happening("recovery", world -> world.outage = false));
        all.add(new Happening("restart", world -> world.remembered = Optional.empty()));
        all.add(restartInAnOutage());
        all.add(new Happening("the gate reappears", World::addGate));
        all.add(new Happening("the Node registers again", World::register));
        return all;
    }

    private static void toggle(Set<String> set, String member) {
        if (!set.remove(member)) {
            set.add(member);
        }
    }

    static Happening restartInAnOutage() {
        return new Happening("restart in an outage", world -> {
            world.outage = true;
            world.remembered = Optional.empty();
        });
    }

    static List<Happening> all() {
        List<Happening> all = orderly();
        for (String label : List.of(World.ROLE + "worker", World.ROLE + "gpu", "team", "legacy", "extra")) {
            all.add(new Happening("someone removes " + label, world -> world.edit(label, "-")));
            all.add(new Happening("someone sets " + label, world -> world.edit(label, "edited")));
        }
        all.add(new Happening(
                "someone removes the agent's taint",
                world -> world.node
                        .taints()
                        .removeIf(taint -> Json.text(taint, "key").equals(World.GPU_TAINT.name()))));
        String forged = """
                {"version": 1, "labels": {"foreign": {"rule": "x", "value": "theirs", "previous": null},
                "team": {"rule": "x", "value": "original", "previous": "forged"},
                "node-role.kubernetes.io/master": {"rule": "x", "value": null, "previous": ""}},
                "taints": {"node-role.kubernetes.io/evict:NoExecute": {"rule": "x", "value": null, "previous": ""}}}""";
        for (String state : List.of(
                "", "{\"version\": 1, \"lab", "[]", "{\"version\": 2, \"labels\": 7}", "{\"version\": 2}", forged)) {
            all.add(new Happening("state becomes " + state, world -> world.replaceState(state)));
        }
        return all;
    }

    static Arbitrary<List<Happening>> histories(List<Happening> happenings) {
        return Arbitraries.of(happenings).list().ofMinSize(1).ofMaxSize(35);
    }
}
