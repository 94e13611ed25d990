package io.rolecall.cloud.batch;

import static java.util.Objects.requireNonNull;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.ReadPolicy;
import io.rolecall.cloud.Route;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Freshness;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.UnsupportedNodeKind;
import io.rolecall.core.plan.Binding;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.time.Clocks;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * Binds many Nodes to their instances and keeps their facts up to date. It makes no request and has no thread: its caller asks
 * for the next {@link Call}, makes it, and hands back the answers. Safe for use by several threads.
 */
public final class FleetCollector {
    private static final Duration AFTER_THROTTLING = Duration.ofSeconds(2);

    /** Why a machine is read. */
    public enum Lane {
        /** Its Node has just arrived, or is gated. */
        NEW,
        /** A refresh, a retry, or the first read of a Node that was already in service. */
        ROUTINE
    }

    /**
     * A Node's binding, and any problem with keeping it up to date.
     *
     * @param inOutage whether the cloud is failing or refusing, as opposed to answering that it does not show the machine
     */
    public record Known(Binding binding, List<Problem> problems, boolean inOutage, Freshness freshness) {}

    /** One batch to read. */
    public static final class Call {
        private final Lane lane;
        private final List<TrackedMachine> machines;
        private final List<Query> queries;
        private final Instant started;

        private Call(Lane lane, List<TrackedMachine> machines, List<Query> queries, Instant started) {
            this.started = started;
            this.lane = lane;
            this.machines = machines;
            this.queries = queries;
        }

        public List<Query> queries() {
            return queries;
        }
    }

    /**
     * What is to be read, and how often.
     *
     * @param cloudOf the cloud that a Node claims to be in
     */
    public record Settings(
            RuleSet rules, Verifier verifier, Duration refresh, Function<NodeState, Optional<Cloud>> cloudOf) {}

    private final Settings settings;
    private final Function<Query, BatchReader.Scope> scopeOf;
    private final Clocks clocks;
    private final RandomGenerator random;
    private final Map<String, TrackedMachine> machines = new HashMap<>();
    private final Map<BatchReader.Scope, ScopeQueue> queues = new LinkedHashMap<>();
    private final Map<Cloud, Predicate<String>> tagsRead = new EnumMap<>(Cloud.class);
    private final TagsRead tags;
    private final Set<String> unbound = new HashSet<>();
    private final ClusterNetwork network;

    /** The answers that have yet to be taken in. Those that show a machine stay here until the cluster's network is known. */
    private final Map<TrackedMachine, Reply> replies = new LinkedHashMap<>();

    private record Reply(Lookup lookup, Instant askedAt) {}

    public FleetCollector(
            Settings settings, Function<Query, BatchReader.Scope> scopeOf, Clocks clocks, RandomGenerator random) {
        this.settings = settings;
        this.scopeOf = scopeOf;
        this.clocks = clocks;
        this.random = random;
        network = new ClusterNetwork(settings.verifier(), settings.rules().gate());
        tags = TagsRead.of(settings.rules()).and(settings.verifier().verify());
    }

    /** What is known of a Node's machine. If nothing is yet, it is put in this lane to be read. */
    public synchronized Known observe(String uid, NodeState node, Lane lane) {
        Instant now = clocks.steady().instant();
        TrackedMachine machine = machines.get(node.name());
        if (machine == null
                || !machine.uid.equals(uid)
                || !machine.node.providerId().equals(node.providerId())) {
            forget(node.name());
            machine = new TrackedMachine(uid, node, scopeOf.apply(query(node)), settings.verifier());
            machines.put(node.name(), machine);
            if (lane == Lane.NEW) {
                queue(machine).addNew(machine);
            } else {
                queue(machine).schedule(machine, now);
            }
        }
        machine.node = node;
        Facts facts = machine.binding().facts();
        // After a change to the Node's labels, a rule may need the group's tags for the first time.
        if (machine.binding().state() == Binding.State.BOUND
                && facts.groupTags().isPending()
                && !machine.isFailing()
                && Needs.of(settings.rules(), facts, node).contains(Source.GROUP_TAGS)) {
            queue(machine).expedite(machine, now);
        }
        return new Known(machine.binding(), machine.problems(now), machine.isInOutage(), machine.freshness());
    }

    /** Has a Node's machine read again as soon as the pace of calls allows. The answer counts as news, even if it is the same. */
    public synchronized void expedite(String name) {
        TrackedMachine machine = machines.get(name);
        if (machine != null) {
            machine.awaitedSince = clocks.steady().instant();
            queue(machine).expedite(machine, machine.awaitedSince);
        }
    }

    public synchronized void forget(String name) {
        TrackedMachine machine = machines.remove(name);
        unbound.remove(name);
        if (machine != null) {
            queue(machine).remove(machine);
            queues.values().removeIf(ScopeQueue::isUnused);
            replies.remove(machine);
            // If the replies were waiting for this machine alone, it takes another call to have them taken in.
            if (!replies.isEmpty() && !awaitsVotes()) {
                replies.keySet()
                        .forEach(other ->
                                queue(other).schedule(other, clocks.steady().instant()));
            }
        }
    }

    /** How many Nodes the cloud has been asked about without their being bound. */
    public synchronized int unboundNodes() {
        return unbound.size();
    }

    public synchronized boolean awaitsFirstAnswers() {
        return machines.values().stream().anyMatch(machine -> !machine.hasBeenAnswered());
    }

    /** When the lane next has a call to make, on the steady clock. */
    public synchronized Optional<Instant> nextDue(Lane lane) {
        return queues.values().stream()
                .flatMap(queue -> queue.nextDue(lane).stream())
                .min(Comparator.naturalOrder());
    }

    /** The call that has waited longest, if one is due. It must be handed back to {@link #finish}. */
    public synchronized Optional<Call> nextCall(Lane lane) {
        Instant now = clocks.steady().instant();
        return queues.values().stream()
                .filter(queue ->
                        queue.nextDue(lane).filter(due -> !due.isAfter(now)).isPresent())
                .min(Comparator.comparing(queue -> queue.nextDue(lane).orElseThrow()))
                .map(queue -> queue.take(lane, now, settings.refresh().dividedBy(2)))
                .map(batch -> new Call(
                        lane,
                        batch,
                        batch.stream().map(machine -> query(machine.node)).toList(),
                        now));
    }

    /**
     * Takes a call's answers, in the order of its queries, and gives the names of the Nodes about which there is news.
     *
     * @param rest what the cloud's limits call for before the scope's next refresh
     */
    public synchronized List<String> finish(Call call, List<Lookup> lookups, Duration rest) {
        Instant now = clocks.steady().instant();
        ScopeQueue queue = queue(call.machines.getFirst());
        queue.finished(call.lane);
        queue.restUntil(now.plus(rest));
        for (int i = 0; i < lookups.size(); i++) {
            TrackedMachine machine = call.machines.get(i);
            Lookup lookup = withoutUnreadTags(lookups.get(i));
            lookup.failure()
                    .ifPresent(failure -> queue.pauseUntil(now.plus(failure.retryAfter())
                            .plus(failure.kind() == CloudException.Kind.THROTTLED ? AFTER_THROTTLING : Duration.ZERO)));
            if (machine.equals(machines.get(machine.node.name()))) {
                network.note(machine, lookup);
                replies.put(machine, new Reply(lookup, call.started));
            }
        }
        network.recount(machines.values());

        // The machines of a call draw the same jitter, so that those that fail together are tried again together.
        long seed = random.nextLong();
        boolean areVotesToCome = network.winner().isEmpty() && awaitsVotes();
        List<String> changed = new ArrayList<>();
        for (TrackedMachine machine : List.copyOf(replies.keySet())) {
            Reply reply = requireNonNull(replies.get(machine));
            if (!network.isAwaitedBy(machine) || !(reply.lookup() instanceof Lookup.Found)) {
                replies.remove(machine);
            } else if (areVotesToCome || (machine.isFailing() && !call.machines.contains(machine))) {
                continue;
            } else {
                // Most of the fleet cannot be read. That is an outage, which is reported once and not on each Node.
                reply = new Reply(new Lookup.Failed(CloudException.failed(Route.BATCH, Verifier.NO_NETWORK_YET)), now);
            }
            if (takeIn(machine, reply, now, new Random(seed))) {
                changed.add(machine.node.name());
            }
        }
        return changed;
    }

    /** Whether the cloud has yet to be heard on some machine for the first time. */
    private boolean awaitsVotes() {
        return machines.values().stream()
                .anyMatch(machine -> !machine.hasBeenAnswered() && !replies.containsKey(machine));
    }

    /** Tells whether the reply is news. */
    private boolean takeIn(TrackedMachine machine, Reply reply, Instant now, RandomGenerator jitter) {
        Binding before = machine.binding();
        boolean wasFailing = machine.isFailing();
        boolean wasAwaited = !machine.freshness().readAt().isAfter(machine.awaitedSince);
        machine.update(reply.lookup(), network.winner(), reply.askedAt(), now, mayWait(machine.node));
        queue(machine)
                .schedule(
                        machine,
                        now.plus(machine.nextReadAfter(
                                settings.refresh(), clocks.wall().instant(), new ReadPolicy(jitter))));
        if (machine.binding().state() == Binding.State.BOUND
                || UnsupportedNodeKind.of(machine.node).isPresent()) {
            unbound.remove(machine.node.name());
        } else {
            unbound.add(machine.node.name());
        }
        return wasAwaited || wasFailing || machine.isFailing() || !before.equals(machine.binding());
    }

    /** The gate's timeout applies only to a Node that has been judged, so the wait ends by then. */
    private boolean mayWait(NodeState node) {
        Duration longest = Durations.min(
                TrackedMachine.SETTLING, settings.rules().gate().timeout().orElse(TrackedMachine.SETTLING));
        return node.created().plus(longest).isAfter(clocks.wall().instant());
    }

    /** Most tags are of no use to the rules, and would take up memory and cause a pass each time that they changed. */
    private Lookup withoutUnreadTags(Lookup lookup) {
        if (!(lookup instanceof Lookup.Found found)) {
            return lookup;
        }
        List<Instance> trimmed = found.candidates().stream()
                .map(instance -> instance.withFacts(instance.facts()
                        .keepingTags(tagsRead.computeIfAbsent(
                                instance.facts().cloud().orElse(Cloud.NONE), tags::on))))
                .toList();
        return new Lookup.Found(trimmed, found.partialFailure());
    }

    private Query query(NodeState node) {
        return Query.toVerify(node, settings.cloudOf().apply(node), settings.rules(), tags, settings.verifier());
    }

    private ScopeQueue queue(TrackedMachine machine) {
        return queues.computeIfAbsent(machine.scope, scope -> new ScopeQueue(scope.batchSize()));
    }
}
