package io.rolecall.daemon.reconcile;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The promise that holds with default settings, under seeded mistakes of any size and pace. Each mode's test extends this. */
public abstract class DefaultSafetyContract {
    private static final List<String> POOLS = List.of("ingress", "web", "gpu");

    /** What a wrong tag may be, given the right one: absent, misspelt, with a further role, or one that evicts every pod. */
    private static final List<UnaryOperator<String>> MISTAKES =
            List.of(_ -> null, role -> role + "x", role -> role + ",cache", _ -> "db");

    /** With no Nodes, and with {@link SimulatedCluster#RULES}, which say nothing of safety. */
    protected abstract SimulatedCluster newCluster(int seed);

    private static List<String> joinWebNodes(SimulatedCluster cluster, int count) {
        List<String> names = IntStream.range(0, count).mapToObj(i -> "web-" + i).toList();
        names.forEach(name -> cluster.join(name, "web"));
        return names;
    }

    private static final class Story {
        final Random random;
        final SimulatedCluster cluster;
        final Map<String, String> roles = new TreeMap<>();
        final Map<String, Map<Key, String>> asFound = new HashMap<>();
        final Set<String> everDisrupted = new HashSet<>();

        Story(SimulatedCluster cluster, int seed) {
            this.cluster = cluster;
            random = new Random(seed);
            for (String pool : POOLS) {
                IntStream.range(0, random.nextInt(1, 6)).forEach(i -> roles.put(pool + "-" + i, pool));
            }
            roles.forEach(cluster::join);
            cluster.runFor(Duration.ofHours(1));
            roles.keySet().forEach(name -> asFound.put(name, values(name)));
        }

        Map<Key, String> values(String name) {
            return cluster.apiserver().state(name).values();
        }

        /** The mistake reaches some pools, a node at a time or all at once, while anything else may happen too. */
        void makeMistake() {
            UnaryOperator<String> wrong = MISTAKES.get(random.nextInt(MISTAKES.size()));
            Set<String> pools = Set.copyOf(POOLS.subList(random.nextInt(POOLS.size()), POOLS.size()));
            int secondsApart = List.of(0, 20, 180, 400, 2400).get(random.nextInt(5));
            List<String> names = new ArrayList<>(roles.keySet());
            Collections.shuffle(names, random);
            for (String name : names) {
                if (pools.contains(roles.get(name))) {
                    cluster.editTag(name, wrong.apply(roles.get(name)));
                    run(Duration.ofSeconds(secondsApart));
                }
            }
            for (int i = 0; i < 20; i++) {
                run(Duration.ofSeconds(random.nextInt(600)));
            }
        }

        private void run(Duration duration) {
            switch (random.nextInt(12)) {
                case 0, 1 ->
                    roles.keySet().stream().filter(_ -> random.nextBoolean()).forEach(cluster::restart);
                case 2 -> cluster.setCloudDown(true);
                case 3 -> cluster.setApiserverDown(true);
                default -> endOutages();
            }
            cluster.runFor(duration);
            cluster.apiserver().announced.stream()
                    .filter(write ->
                            write.changes().stream().noneMatch(change -> change.purpose() == Change.Purpose.LIFT_GATE))
                    .forEach(write -> everDisrupted.add(write.node()));
        }

        void endOutages() {
            cluster.setCloudDown(false);
            cluster.setApiserverDown(false);
        }

        Set<String> rolesInCluster() {
            return roles.keySet().stream()
                    .flatMap(name -> cluster.apiserver().state(name).roles().stream())
                    .collect(toSet());
        }
    }

    @Test
    void noMistakeDisruptsMoreThanTwoNodesOrTakesARoleFromItsLastAndCorrectingItNeedsNoApproval() {
        Map<Integer, Integer> storiesByHarm = new TreeMap<>();
        for (int seed = 0; seed < 60; seed++) {
            Story story = new Story(newCluster(seed), seed);

            story.makeMistake();

            assertThat(story.everDisrupted).as("seed %d", seed).hasSizeLessThanOrEqualTo(2);
            assertThat(story.rolesInCluster()).as("seed %d", seed).containsAll(POOLS);
            storiesByHarm.merge(story.everDisrupted.size(), 1, Integer::sum);

            story.endOutages();
            story.roles.forEach(story.cluster::editTag);
            story.cluster.runFor(Duration.ofMinutes(45));

            for (String name : story.roles.keySet()) {
                assertThat(story.values(name))
                        .as("%s, with seed %d", name, seed)
                        .isEqualTo(story.asFound.get(name));
            }
        }
        assertThat(storiesByHarm).as("stories by how many nodes went ahead").containsOnlyKeys(0, 1, 2);
    }

    @Test
    void aMistakeThatOutlastsTheDayTakesNoMoreThanTwoNodesInEach() {
        SimulatedCluster cluster = newCluster(0);
        List<String> names = joinWebNodes(cluster, 12);
        cluster.runFor(Duration.ofHours(1));
        cluster.apiserver().announced.clear();

        for (String name : names) {
            cluster.editTag(name, "wbe");
            cluster.runFor(Duration.ofHours(5));
            cluster.restart(name);
        }

        List<Instant> times = cluster.apiserver().announced.stream()
                .map(InMemoryNodes.Announcement::at)
                .toList();
        assertThat(times)
                .hasSizeGreaterThanOrEqualTo(2)
                .allSatisfy(first -> assertThat(times)
                        .filteredOn(time -> !time.isBefore(first) && time.isBefore(first.plus(Duration.ofDays(1))))
                        .hasSizeLessThanOrEqualTo(2));
    }

    @Test
    void aPlanDoesNotGoAheadOnTheLastAnswerOfACloudThatIsAway() {
        SimulatedCluster cluster = newCluster(0);
        List.of("a", "b").forEach(name -> cluster.join(name, "web"));
        cluster.runFor(Duration.ofHours(1));
        cluster.editTag("a", "wbe");
        while (cluster.apiserver().state("a").ledger().waiting().isEmpty()) {
            cluster.runFor(Duration.ofMinutes(1));
        }

        cluster.setCloudDown(true);
        cluster.editTag("a", "web");
        cluster.runFor(Duration.ofHours(1));
        assertThat(cluster.apiserver().state("a").roles()).containsExactly("web");
        cluster.setCloudDown(false);
        cluster.runFor(Duration.ofMinutes(5));

        assertThat(cluster.apiserver().state("a").values()).containsOnlyKeys(Roles.label("web"));
    }

    @Test
    void aMistakeOnFiveThousandNodesCostsEachThreeWrites() {
        SimulatedCluster cluster = newCluster(0);
        List<String> names = joinWebNodes(cluster, 5000);
        cluster.runFor(Duration.ofMinutes(11));
        assertThat(cluster.apiserver().writes).as("the writes to the new Nodes").isEqualTo(5000);

        names.forEach(name -> cluster.editTag(name, "wbe"));
        cluster.runFor(Duration.ofMinutes(30));
        assertThat(names)
                .allMatch(name -> cluster.apiserver()
                        .state(name)
                        .ledger()
                        .waiting()
                        .get("rolecall")
                        .isHeld());
        names.forEach(name -> cluster.editTag(name, "web"));
        cluster.runFor(Duration.ofMinutes(30));

        assertThat(names)
                .allMatch(name ->
                        cluster.apiserver().state(name).values().keySet().equals(Set.of(Roles.label("web"))));
        assertThat(cluster.apiserver().writes).isEqualTo(5000 + 3 * 5000);
    }
}
