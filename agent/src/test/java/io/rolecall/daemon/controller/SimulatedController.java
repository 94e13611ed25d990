package io.rolecall.daemon.controller;

import io.rolecall.Checkout;
import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.batch.FleetCollector;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Verifier;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.Verify;
import io.rolecall.daemon.observe.Health;
import io.rolecall.daemon.observe.Instruments;
import io.rolecall.daemon.observe.Metrics;
import io.rolecall.daemon.reconcile.InMemoryNodes;
import io.rolecall.daemon.reconcile.NodeStore;
import io.rolecall.daemon.reconcile.ReconcileSettings;
import io.rolecall.daemon.reconcile.SimulatedCluster;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiExceptions;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Outcome;
import io.rolecall.time.Clocks;
import io.rolecall.time.KeyedDelayQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A whole controller in virtual time: its real queue, retry budget, pace of calls and reconciler. The apiserver, the watch and the
 * cloud are stand-ins, and each request keeps its worker busy for a fixed time.
 */
final class SimulatedController implements SimulatedCluster, NodeStore, BatchReader {
    static final Duration REFRESH = Duration.ofMinutes(2);
    static final String ODD = "odd";
    private static final int WORKERS = 16;
    private static final Duration REQUEST = Duration.ofMillis(4);
    private static final Duration CLOUD_CALL = Duration.ofMillis(40);

    /** How the apiserver can treat the writes to one Node. */
    enum Trouble {
        REFUSED,
        THROTTLED,
        FAILING,
        HANGING,
        /** Its kubelet changes it between every read and write. */
        RESTLESS
    }

    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    final InMemoryNodes apiserver = new InMemoryNodes(() -> now);
    final Map<String, String> tags = new LinkedHashMap<>();
    final Map<String, Trouble> troubles = new HashMap<>();
    final List<Instant> requests = new ArrayList<>();
    final List<Instant> cloudCalls = new ArrayList<>();
    final Map<String, String> networks = new HashMap<>();
    CloudException cloudFailure;

    private final RuleSet rules;
    private final Metrics metrics;
    private final Map<String, NodeDocument> copies = new HashMap<>();
    private final KeyedDelayQueue<Runnable> agenda = new KeyedDelayQueue<>();
    private final FleetWork.Parts parts;
    private FleetWork work;
    private boolean watching = true;
    private int busyWorkers;
    private Duration passTakes = Duration.ZERO;

    /** With safety off, so that every change is made at once. */
    SimulatedController(long seed) {
        this(seed, "safety: off\nrules: [{name: role, roles: [$(tags.role)]}]");
    }

    SimulatedController(long seed, String file) {
        rules = Checkout.rules("version: 1\n" + file).rules();
        metrics = new Metrics(true, rules);
        Clocks clocks = new Clocks(() -> now, () -> now);
        parts = new FleetWork.Parts(
                new ReconcileSettings(rules, false),
                new FleetCollector.Settings(
                        rules, new Verifier(Verify.DEFAULT, Optional.empty()), REFRESH, _ -> Optional.of(Cloud.AWS)),
                this,
                this,
                WORKERS,
                new AtomicInteger(),
                new Instruments(new Health(REFRESH, metrics, clocks), metrics, clocks, new Random(seed)));
        changeLeader();
    }

    void changeLeader() {
        if (work != null) {
            work.end();
        }
        busyWorkers = 0;
        work = new FleetWork(parts);
        work.begin(List.copyOf(copies.values()));
    }

    @Override
    public InMemoryNodes apiserver() {
        return apiserver;
    }

    @Override
    public void editTag(String name, String role) {
        tags.put(name, role);
    }

    @Override
    public void restart(String name) {
        changeLeader();
    }

    @Override
    public void setCloudDown(boolean down) {
        cloudFailure = down ? CloudException.failed(Route.BATCH, "the cloud is away") : null;
    }

    @Override
    public void setApiserverDown(boolean down) {
        apiserver.outage = down ? ApiExceptions.of(503, Duration.ZERO) : null;
    }

    @Override
    public void join(String name, String role) {
        tags.put(name, role);
        apiserver.register(name);
        watched(name);
    }

    /** A Node that says it runs Windows and has no gate, and whose query trips a bug in the cloud's reader. */
    void joinOdd() {
        apiserver.register(ODD);
        apiserver.untaint(ODD);
        apiserver.label(ODD, "kubernetes.io/os", "windows");
        watched(ODD);
    }

    void leave(String name) {
        tags.remove(name);
        troubles.remove(name);
        apiserver.delete(name);
        watched(name);
    }

    void removeRole(String name) {
        apiserver.label(name, "node-role.kubernetes.io/" + tags.get(name), null);
        watched(name);
    }

    void pause(String name) {
        apiserver.annotate(name, Instructions.PAUSED, "a reason");
        watched(name);
    }

    void loseWatch() {
        watching = false;
    }

    void listAgain() {
        watching = true;
        Stream.concat(List.copyOf(copies.keySet()).stream(), tags.keySet().stream())
                .forEach(this::watched);
    }

    private void watched(String name) {
        if (watching) {
            reread(name);
        }
    }

    private void reread(String name) {
        NodeDocument latest = apiserver.current(name).orElse(null);
        NodeDocument earlier = latest == null ? copies.remove(name) : copies.put(name, latest);
        if (latest == null || earlier == null || !latest.plansTheSameAs(earlier)) {
            work.queue().add(name);
        }
    }

    boolean isRight(String name) {
        NodeState node = apiserver.state(name);
        return node.roles().equals(Set.of(tags.get(name)))
                && !rules.gate().isOn(node)
                && node.ledger().problems().isEmpty();
    }

    Map<String, Problem> unrecorded() {
        return work.unrecorded();
    }

    @Override
    public void runFor(Duration duration) {
        Instant end = now.plus(duration);
        while (true) {
            startWhatIsDue();
            FleetCollector collector = work.facts().collector();
            Instant next = Stream.of(
                            agenda.earliest(),
                            work.queue().nextDue().filter(_ -> busyWorkers < WORKERS),
                            collector.nextDue(FleetCollector.Lane.NEW),
                            collector.nextDue(FleetCollector.Lane.ROUTINE))
                    .flatMap(Optional::stream)
                    .reduce(Instant.MAX, BinaryOperator.minBy(Comparator.naturalOrder()));
            if (next.isAfter(end)) {
                now = end;
                return;
            }
            now = next.isAfter(now) ? next : now;
            agenda.takeDue(now, Integer.MAX_VALUE).forEach(Runnable::run);
        }
    }

    private void startWhatIsDue() {
        FleetWork term = work;
        while (busyWorkers < WORKERS) {
            WorkQueue.Task task = term.queue().poll().orElse(null);
            if (task == null) {
                break;
            }
            busyWorkers++;
            passTakes = Duration.ZERO;
            WorkQueue.Result result = term.pass(task);
            boolean wasSlow = passTakes.toSeconds() > 2;
            later(passTakes, () -> {
                busyWorkers--;
                term.queue().done(task, result, wasSlow);
            });
        }
        for (FleetCollector.Lane lane : FleetCollector.Lane.values()) {
            term.facts().collector().nextCall(lane).ifPresent(call -> {
                List<Lookup> lookups = term.facts().read(call);
                later(CLOUD_CALL, () -> term.answered(call, lookups));
            });
        }
    }

    /** What a term has begun ends with it. */
    private void later(Duration delay, Runnable action) {
        FleetWork term = work;
        agenda.put(
                () -> {
                    if (term.equals(work)) {
                        action.run();
                    }
                },
                now.plus(delay));
    }

    @Override
    public Scope scope(Query query) {
        if (query.nodeName().equals(ODD)) {
            throw new IllegalStateException("a bug");
        }
        return new Scope("region", 150);
    }

    @Override
    public List<Lookup> read(List<Query> batch) throws CloudException {
        cloudCalls.add(now);
        if (cloudFailure != null) {
            throw cloudFailure;
        }
        return batch.stream().map(Query::nodeName).map(this::lookUp).toList();
    }

    private Lookup lookUp(String name) {
        String role = tags.getOrDefault(name, "gone");
        Facts facts = Facts.given(Cloud.AWS, Map.of(), role == null ? Map.of() : Map.of("role", role), "a simulation");
        return new Lookup.Found(
                List.of(new Instance(
                        facts, Set.of(name), networks.getOrDefault(name, "home"), false, Optional.empty())),
                Optional.empty());
    }

    @Override
    public Optional<NodeDocument> current(String name) {
        return Optional.ofNullable(copies.get(name));
    }

    @Override
    public void refresh(String name) {
        request(REQUEST);
        reread(name);
    }

    @Override
    public Outcome apply(NodePatch patch) throws ApiException {
        Outcome outcome = isAdmitted(patch.nodeName()) ? apiserver.apply(patch) : new Outcome.Denied("not here");
        if (outcome instanceof Outcome.Applied) {
            reread(patch.nodeName());
        }
        return outcome;
    }

    @Override
    public Outcome dryRun(NodePatch patch) throws ApiException {
        return isAdmitted(patch.nodeName()) ? apiserver.dryRun(patch) : new Outcome.Denied("not here");
    }

    private boolean isAdmitted(String name) throws ApiException {
        Trouble trouble = troubles.get(name);
        request(trouble == Trouble.HANGING ? Duration.ofSeconds(10) : REQUEST);
        switch (trouble) {
            case THROTTLED -> throw ApiExceptions.of(429, Duration.ofSeconds(1));
            case FAILING, HANGING -> throw ApiExceptions.of(500, Duration.ZERO);
            case RESTLESS -> apiserver.label(name, "heartbeat", String.valueOf(requests.size()));
            case null, default -> {}
        }
        return trouble != Trouble.REFUSED;
    }

    private void request(Duration takes) {
        requests.add(now.plus(passTakes));
        passTakes = passTakes.plus(takes);
    }

    @Override
    public void forSome(String selector, int atMost, Consumer<NodeDocument> action) throws ApiException {
        request(REQUEST);
        apiserver.forSome(selector, atMost, action);
    }

    @Override
    public void sendEvent(NodeDocument node, EventReason reason, String message) {
        apiserver.sendEvent(node, reason, message);
    }

    @Override
    public void sendChangeEvent(NodeDocument node, List<Change> changes) {
        apiserver.sendChangeEvent(node, changes);
    }
}
