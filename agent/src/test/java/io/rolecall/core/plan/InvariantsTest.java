package io.rolecall.core.plan;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Roles;
import io.rolecall.core.plan.Happenings.Happening;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.JsonNode;

/** What must hold after any history. The agent makes a pass after each happening. */
class InvariantsTest {
    private static final String SEED = "20260101";
    private static final int TRIES = 300;

    @Provide
    Arbitrary<List<Happening>> anything() {
        return Happenings.histories(Happenings.all());
    }

    @Provide
    Arbitrary<List<Happening>> orderly() {
        return Happenings.histories(Happenings.orderly());
    }

    @Provide
    Arbitrary<Set<String>> ruleNames() {
        return Arbitraries.subsetOf(World.RULES.keySet());
    }

    private static World live(List<Happening> history, BiConsumer<World, World.Pass> check) {
        World world = new World();
        for (Happening happening : history) {
            happening.effect().accept(world);
            check.accept(world, world.reconcile());
        }
        return world;
    }

    @Property(seed = SEED, tries = TRIES)
    void theNodeConvergesWheneverItsRulesCanBeDecided(@ForAll("anything") List<Happening> history) {
        live(
                history,
                (world, pass) -> assertThat(!world.isDecidable()
                                || (world.isAsExpected() && pass.after().get(World.GATE) == null))
                        .as("%s against %s", pass.after().values(), world.expected())
                        .isTrue());
    }

    @Property(seed = SEED, tries = TRIES)
    void whatNoRuleAsksForIsReleased(@ForAll("orderly") List<Happening> history) {
        NodeState start = new World().state();
        live(history, (world, pass) -> {
            if (world.isDecidable()) {
                Set<Key> excused = spokenFor(world);
                // The one key whose release the narrower permit forbids, since it had a value before.
                if (world.narrowed) {
                    excused.add(World.TEAM);
                }
                assertThat(without(pass.after(), excused)).isEqualTo(without(start, excused));
            }
        });
    }

    @Property(seed = SEED, tries = 2 * TRIES)
    void aKeyThatIsNotReleasedIsAProblemThatNamesIt(@ForAll("anything") List<Happening> history) {
        live(history, (world, pass) -> {
            if (world.isDecidable()) {
                assertReleasedOrReported(world, pass.after(), pass.plan(), spokenFor(world));
            }
        });
    }

    @Property(seed = SEED, tries = TRIES)
    void cleanupReleasesOrReportsEveryKey(@ForAll("anything") List<Happening> history) {
        World world = live(history, (_, _) -> {});

        Plan plan = cleanup(world, world.rules());

        assertReleasedOrReported(world, world.state(), plan, Set.of());
    }

    @Property(seed = SEED, tries = TRIES)
    void anotherInstallationsRecordIsLeftAsItIs(@ForAll("anything") List<Happening> history) {
        live(history, (world, pass) -> {
            assertThat(recordOfSecond(pass.after())).isEqualTo(recordOfSecond(pass.before()));
            // The second instance has had its pass too by now, so neither has anything left to write.
            for (RuleSet rules : world.secondInstance ? List.of(World.SECOND, world.rules()) : List.<RuleSet>of()) {
                NodeState now = world.state();
                assertThat(Planner.plan(rules, world.facts(), now, Instant.EPOCH)
                                .changes())
                        .isEmpty();
            }
        });
    }

    @Property(seed = SEED, tries = TRIES)
    void aKeyJoinsTheOwnedListOnlyIfItIsPermittedAndOnTheNode(@ForAll("anything") List<Happening> history) {
        live(history, (world, pass) -> {
            Set<Key> joined = new HashSet<>(pass.after().ledger().owned());
            joined.removeAll(pass.before().ledger().owned());
            assertThat(permitted(world)).containsAll(joined);
            assertThat(pass.after().values().keySet()).containsAll(joined);
        });
    }

    @Property(seed = SEED, tries = TRIES)
    void anUndecidedRuleThatOnlyWarnsKeepsItsOwnKeysAndIsAProblem(@ForAll("anything") List<Happening> history) {
        live(history, (world, pass) -> {
            for (Key key : world.keptByWarningRules()) {
                assertThat(pass.after().get(key)).isEqualTo(pass.before().get(key));
                assertThat(pass.plan().problems())
                        .anyMatch(problem -> problem.subject().word().matches("(pool|cost).*"));
            }
        });
    }

    private static Set<Key> spokenFor(World world) {
        Set<Key> spoken = new HashSet<>(world.expected().keySet());
        spoken.add(World.GATE);
        spoken.addAll(world.keptByWarningRules());
        if (world.secondInstance) {
            spoken.addAll(Set.of(new Key.Label("second"), Roles.label("ci")));
        }
        return spoken;
    }

    private static Set<Key> permitted(World world) {
        Set<Key> permitted = new HashSet<>(Set.of(World.GATE, World.LEGACY, World.GPU_TAINT));
        Stream.of("worker", "gpu", "ci").map(Roles::label).forEach(permitted::add);
        permitted.addAll(world.narrowed ? Set.of() : Set.of(World.TEAM, new Key.Label("extra"), World.NOTE));
        permitted.add(World.POOL);
        permitted.addAll(World.COSTS);
        return permitted;
    }

    private static void assertReleasedOrReported(World world, NodeState node, Plan plan, Set<Key> excused) {
        Set<Key> keys = new HashSet<>(node.values().keySet());
        keys.addAll(world.theirValues.keySet());
        keys.removeAll(excused);
        keys.removeAll(world.beyondRecall);
        keys.removeIf(key ->
                key.equals(World.GATE) || world.theirValues(key).contains(requireNonNullElse(node.get(key), "-")));
        assertThat(keys)
                .allSatisfy(key -> assertThat(plan.problems())
                        .anyMatch(problem -> problem.equals(Problem.NEWER_STATE)
                                || problem.message()
                                        .startsWith(
                                                "cannot release " + key.kind().word() + " " + key.id() + ",")));
    }

    private static List<Object> recordOfSecond(NodeState node) {
        Map<Key, Ledger.Entry> entries = new TreeMap<>(node.ledger().entries());
        entries.values().removeIf(entry -> !entry.installation().equals("second"));
        return List.of(
                entries,
                node.ledger().problems().stream()
                        .filter(problem -> problem.installation().equals("second"))
                        .toList());
    }

    private static Plan cleanup(World world, RuleSet bounds) {
        Plan plan = Planner.cleanup(
                bounds,
                List.of(Ledger.NO_INSTALLATION, "rolecall", "second"),
                world.state(),
                Instant.EPOCH,
                PlanConstraints.NONE);
        world.node.apply(plan);
        return plan;
    }

    @Property(seed = SEED, tries = TRIES)
    void aSecondPassWritesNothing(@ForAll("anything") List<Happening> history) {
        live(history, (_, pass) -> assertThat(pass.wroteAgain()).isFalse());
    }

    @Property(seed = SEED, tries = TRIES)
    void othersKeysSurviveExactly(@ForAll("anything") List<Happening> history) {
        JsonNode theirTaint = new World().node.taints().get(0);
        live(history, (world, pass) -> {
            assertThat(Json.strings(world.node.labels()))
                    .containsEntry("foreign", "theirs")
                    .containsEntry(World.ROLE + "theirs", "yes");
            assertThat(world.node.taints().valueStream()).contains(theirTaint);
        });
    }

    @Property(seed = SEED, tries = TRIES)
    void anOutageRemovesAndChangesNothing(
            @ForAll("anything") List<Happening> history, @ForAll("ruleNames") Set<String> renamedToo) {
        World world = live(history, (_, _) -> {});
        // Without a record that it can add to, the agent cannot know which rule a key belongs to.
        boolean accountable = world.isDecidable() && !world.state().ledger().newer();
        NodeState before = world.state();

        Happenings.restartInAnOutage().effect().accept(world);
        world.renamed.addAll(renamedToo);
        NodeState after = world.reconcile().after();

        if (accountable) {
            assertThat(after.values()).isEqualTo(before.values());
        }
        assertThat(after.values().keySet()).containsAll(before.values().keySet());
    }

    @Property(seed = SEED, tries = TRIES)
    void theGateNeverLiftsEarlyAndIsNeverAdded(@ForAll("anything") List<Happening> history) {
        live(
                history,
                (world, pass) -> assertThat(pass.after().get(World.GATE) != null)
                        .isEqualTo(pass.before().get(World.GATE) != null && !world.isDecidable()));
    }

    @Property(seed = SEED, tries = TRIES)
    void everyPatchIsWithinThePermitOrRemovesAListedKey(@ForAll("anything") List<Happening> history) {
        live(history, (world, pass) -> {
            Set<Key> permitted = permitted(world);
            pass.before().ledger().owned().stream()
                    .filter(key -> pass.after().get(key) == null)
                    .forEach(permitted::add);
            assertThat(without(pass.after(), permitted)).isEqualTo(without(pass.before(), permitted));
        });
    }

    @Property(seed = SEED, tries = TRIES)
    void cleanupRestoresTheStart(@ForAll("orderly") List<Happening> history) {
        World world = live(history, (_, _) -> {});

        world.narrowed = false;

        assertThat(cleanup(world, world.rules()).problems()).isEmpty();
        assertThat(world.state().values()).isEqualTo(without(new World().state(), Set.of(World.GATE)));
        assertThat(world.node.annotations()).isEmpty();
    }

    private static Map<Key, String> without(NodeState node, Set<Key> keys) {
        Map<Key, String> rest = new TreeMap<>(node.values());
        rest.keySet().removeAll(keys);
        return rest;
    }
}
