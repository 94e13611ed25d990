package io.rolecall.daemon.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.daemon.reconcile.SimulatedFleet.Member;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The promise of {@code safety}, under random orders of tag edits, restarts, outages, approvals and pauses. */
class SafetyPropertyTest {
    private static final List<String> ROLES = Arrays.asList("web", "db", "gpu", "web,gpu", null);
    private static final int NODES = 7;

    /** One random story, and what was done to the Nodes in its course. */
    private static final class Story {
        final Random random;
        final int maxNodes;
        final SimulatedFleet fleet;
        final Map<String, String> firstRoles = new HashMap<>();
        final Map<String, NodeState> firstStates = new HashMap<>();
        final Set<String> approved = new HashSet<>();
        long mostDisrupted;

        Story(int seed) {
            random = new Random(seed);
            maxNodes = random.nextInt(4);
            String[] roles = Stream.generate(() -> ROLES.get(random.nextInt(3)))
                    .limit(NODES)
                    .toArray(String[]::new);
            fleet = new SimulatedFleet("safety: {maxNodes: " + maxNodes + "}\n" + SimulatedFleet.RULES, roles);
            for (int i = 0; i < NODES; i++) {
                firstRoles.put(fleet.member(i).name, roles[i]);
                firstStates.put(fleet.member(i).name, fleet.member(i).state());
            }
            fleet.nodes.announced.clear();
            for (int step = 0; step < 40; step++) {
                happen();
                run(Duration.ofSeconds(random.nextInt(3) == 0 ? 0 : random.nextInt(240)));
            }
        }

        private void happen() {
            double share = random.nextBoolean() ? 0.15 : random.nextDouble();
            String role = ROLES.get(random.nextInt(ROLES.size()));
            Consumer<Member> event = switch (random.nextInt(12)) {
                case 0, 1, 2 -> member -> member.tag(role);
                case 3, 4 -> member -> member.tag(firstRoles.get(member.name));
                case 5 -> Member::restart;
                case 6 -> _ -> fleet.setCloudDown(true);
                case 7 -> member -> member.cutOff = true;
                case 8 -> member -> member.pause(true);
                case 9 -> this::approve;
                default ->
                    member -> {
                        fleet.setCloudDown(false);
                        member.cutOff = false;
                        member.pause(false);
                    };
            };
            fleet.all().stream().filter(_ -> random.nextDouble() < share).forEach(event);
        }

        private void approve(Member member) {
            member.waiting().ifPresent(_ -> {
                member.approve();
                approved.add(member.name);
            });
        }

        void run(Duration duration) {
            int earlier = fleet.nodes.announced.size();
            fleet.runFor(duration);
            for (InMemoryNodes.Announcement write :
                    fleet.nodes.announced.subList(earlier, fleet.nodes.announced.size())) {
                assertThat(fleet.nodes.state(write.node()).instructions().pause())
                        .as("the pause of a Node that was written to")
                        .isEmpty();
            }
            mostDisrupted = Math.max(
                    mostDisrupted,
                    fleet.all().stream().filter(this::isDisruptedWithNoApproval).count());
        }

        /** Every Node starts with a role, so any change to its keys is disruptive. The story is shorter than the period. */
        private boolean isDisruptedWithNoApproval(Member member) {
            Map<Key, String> keys = new HashMap<>(member.state().values());
            keys.keySet().removeIf(key -> key.name().startsWith("rolecall.io/"));
            return !approved.contains(member.name)
                    && !keys.equals(firstStates.get(member.name).values());
        }
    }

    @Test
    void noMoreThanMaxNodesAreDisruptedAtATimeAndAPlanThatIsNoLongerWantedLeavesNoTrace() {
        int atTheLimit = 0;
        int spared = 0;
        for (int seed = 0; seed < 150; seed++) {
            Story story = new Story(seed);
            story.fleet.setCloudDown(false);
            for (Member member : story.fleet.all()) {
                member.cutOff = false;
                member.pause(false);
                member.tag(story.firstRoles.get(member.name));
            }
            story.run(Duration.ofHours(1));

            assertThat(story.mostDisrupted).as("seed %d", seed).isLessThanOrEqualTo(story.maxNodes);
            atTheLimit += story.maxNodes > 0 && story.mostDisrupted == story.maxNodes ? 1 : 0;
            for (Member member : story.fleet.all()) {
                if (story.fleet.nodes.announced.stream()
                        .noneMatch(write -> write.node().equals(member.name))) {
                    assertThat(member.state()).as("seed %d", seed).isEqualTo(story.firstStates.get(member.name));
                    spared++;
                }
            }
        }
        assertThat(atTheLimit).as("stories that reach the limit").isGreaterThan(10);
        assertThat(spared).as("Nodes on which no plan went ahead").isGreaterThan(100);
    }
}
