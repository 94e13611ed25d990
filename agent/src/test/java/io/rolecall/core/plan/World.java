package io.rolecall.core.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.rolecall.Checkout;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import io.rolecall.kube.node.LedgerCodec;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A node, its cloud and its agent, for the property tests. {@link #expected} says what the rules mean in plain code, so
 * that the planner is checked against something other than itself.
 */
final class World {
    static final String ROLE = Roles.PREFIX;
    static final Key GATE = new Key.Taint(Gate.DEFAULT.taint(), Effect.NO_SCHEDULE);
    static final Key TEAM = new Key.Label("team");
    static final Key LEGACY = new Key.Label("legacy");
    static final Key GPU_TAINT = new Key.Taint(ROLE + "gpu", Effect.NO_SCHEDULE);

    static final Key POOL = new Key.Label("pool");
    static final Key NOTE = new Key.Annotation("note");
    static final List<Key> COSTS = List.of(new Key.Label("cost/a"), new Key.Label("cost/b"));

    static final Map<String, String> RULES = new LinkedHashMap<>();

    static {
        RULES.put("role", "roles: [$(tags.role)]");
        RULES.put("default-team", "labels: {team: none}");
        RULES.put("tagged-team", "labels: {team: $(tags.team)}");
        RULES.put("gpu", "when: {roles: gpu}, taints: [\"" + ROLE + "gpu=true:NoSchedule\"]");
        RULES.put("single", "when: {tags: {single: \"*\"}}, removeLabels: [legacy]");
        RULES.put("import", "import: {labelPrefix: l/}");
        RULES.put(
                "pool",
                "when: {tags: {group: {regex: \"(?P<pool>.+)-[0-9]+\"}}}, onError: warn, labels: {pool: \"$(match.pool|lower|map:pools|default:other)\"}");
        RULES.put("note", "annotations: {note: $(tags.note)}");
        RULES.put(
                "cost",
                "onError: warn, forEach: {tags: \"c:*\"}, labels: {\"cost/$(tag.name|trimPrefix:c:)\": $(tag.value)}");
    }

    /** A second installation. It shares the role ci with the first, and has a gate of its own. */
    static final RuleSet SECOND = Checkout.rules("version: 1\ngate: {taint: second-gate}\npermit: {labels: [second, "
                    + ROLE + "ci]}\n" + "rules: [{name: role, roles: ci, labels: {second: x}}]")
            .rules()
            .withInstallation("second");

    /** One pass of the agent. */
    record Pass(NodeState before, NodeState after, Plan plan, boolean blind, boolean wroteAgain) {}

    final Map<String, String> tags = new HashMap<>(Map.of("role", "worker"));
    final Set<String> enabled = new HashSet<>(RULES.keySet());
    NodeModel node;
    boolean outage;
    boolean narrowed;
    boolean secondInstance;
    final Set<String> renamed = new HashSet<>();

    /** The rules of the pod before this one. */
    RuleSet formerRules;

    /** For each key, the values that it has had from anyone but an agent; "-" is absent. */
    final Map<Key, Set<String>> theirValues = new HashMap<>();

    /** Keys that an agent had changed from a value, when the only record of that value was destroyed. */
    final Set<Key> beyondRecall = new HashSet<>();

    private RuleSet lastRules;

    /** The last good answer, which a restart loses. */
    Optional<Map<String, String>> remembered = Optional.empty();

    World() {
        register();
        lastRules = rules();
        formerRules = lastRules;
    }

    void register() {
        node = new NodeModel(Json.object());
        node.json.putObject("metadata").put("name", "node-1");
        node.labels()
                .put("foreign", "theirs")
                .put(ROLE + "theirs", "yes")
                .put("team", "original")
                .put("legacy", "old");
        node.taints()
                .addObject()
                .put("key", ROLE + "theirs")
                .put("effect", "NoSchedule")
                .put("timeAdded", "2026-01-01T00:00:00Z")
                .put("future", 1);
        addGate();
        theirValues.clear();
        beyondRecall.clear();
        state().values().forEach((key, value) -> theirValues.put(key, new HashSet<>(Set.of(value))));
    }

    Set<String> theirValues(Key key) {
        return theirValues.computeIfAbsent(key, _ -> new HashSet<>(Set.of("-")));
    }

    /** Someone other than an agent sets a label, or removes it if the value is "-". */
    void edit(String label, String value) {
        theirValues(new Key.Label(label)).add(value);
        if (value.equals("-")) {
            node.labels().remove(label);
        } else {
            node.labels().put(label, value);
        }
    }

    void replaceState(String text) {
        state().ledger().entries().forEach((key, entry) -> {
            if (entry.previous() != null) {
                beyondRecall.add(key);
            }
        });
        node.annotations().put(LedgerCodec.ANNOTATION, text);
        state().ledger()
                .entries()
                .forEach((key, entry) -> theirValues(key).add(requireNonNullElse(entry.previous(), "-")));
        // A state that cannot take entries records none of the changes that are made while it lasts.
        if (state().ledger().newer()) {
            beyondRecall.addAll(Set.of(TEAM, LEGACY));
        }
    }

    /** The pod before this one is still running, and the two take turns. */
    void overlap() {
        for (RuleSet rules : List.of(formerRules, rules(), formerRules)) {
            node.apply(Planner.plan(rules, facts(), state(), Instant.EPOCH));
        }
    }

    void addGate() {
        if (state().get(GATE) == null) {
            node.taints().addObject().put("key", GATE.name()).put("effect", "NoSchedule");
        }
    }

    NodeState state() {
        return node.document().state();
    }

    boolean has(String rule) {
        return enabled.contains(rule) && !(narrowed && (rule.endsWith("team") || rule.equals("note")));
    }

    RuleSet rules() {
        String list = RULES.entrySet().stream()
                .filter(rule -> has(rule.getKey()))
                .map(rule -> "{name: " + rule.getKey() + (renamed.contains(rule.getKey()) ? "-2, " : ", ")
                        + rule.getValue() + "}")
                .collect(joining(", "));
        return Checkout.rules("version: 1\nmaps: {pools: {gpu: g}}\npermit: {labels: [" + ROLE
                        + "*, legacy, pool, {regex: \"cost/.\"}"
                        + (narrowed ? "]" : ", team, extra], annotations: note") + "}\nrules: [" + list + "]")
                .rules();
    }

    Pass reconcile() {
        RuleSet rules = rules();
        if (!rules.equals(lastRules)) {
            formerRules = lastRules;
            lastRules = rules;
        }
        Pass pass = reconcile(rules);
        if (secondInstance) {
            node.apply(Planner.plan(SECOND, facts(), state(), Instant.EPOCH));
        }
        return pass;
    }

    Facts facts() {
        return remembered
                .map(known -> Facts.given(Cloud.AWS, Map.of(), known, ""))
                .orElseGet(() -> Facts.unread(Optional.of(Cloud.AWS)).afterFailure("an outage"));
    }

    Pass reconcile(RuleSet rules) {
        if (!outage) {
            remembered = Optional.of(Map.copyOf(tags));
        }
        Facts facts = facts();
        NodeState before = state();
        Plan plan = Planner.plan(rules, facts, before, Instant.EPOCH);
        node.apply(plan);
        NodeState after = state();
        return new Pass(
                before,
                after,
                plan,
                remembered.isEmpty(),
                node.apply(Planner.plan(rules, facts, after, Instant.EPOCH)));
    }

    boolean needsTags() {
        return Stream.of("role", "tagged-team", "single", "import", "note").anyMatch(this::has);
    }

    /** The keys of the rules with {@code onError: warn} that are undecided, which stay as they are. */
    Set<Key> keptByWarningRules() {
        Set<Key> kept = new HashSet<>();
        if (has("pool") && remembered.isEmpty()) {
            kept.add(POOL);
        }
        for (Key cost : has("cost") ? COSTS : List.<Key>of()) {
            if (remembered
                    .map(known -> known.getOrDefault(costTag(cost), "").contains(" "))
                    .orElse(true)) {
                kept.add(cost);
            }
        }
        return kept;
    }

    private static String costTag(Key cost) {
        return cost.name().replace("cost/", "c:");
    }

    /** Whether every rule without {@code onError: warn} can be decided from what the agent knows. */
    boolean isDecidable() {
        Map<String, String> known = remembered.orElse(Map.of());
        Predicate<String> bad = name -> known.getOrDefault(name, "").contains(" ");
        return (remembered.isPresent() || !needsTags())
                && !(has("role")
                        && (bad.test("role") || known.getOrDefault("role", "").equals("master")))
                && !(has("tagged-team") && bad.test("team"))
                && !(has("import") && !narrowed && bad.test("l/extra"));
    }

    /** What each key that a rule speaks of must be: a value, "*" for any, or "-" for absent. */
    Map<Key, String> expected() {
        Map<String, String> known = remembered.orElse(Map.of());
        Map<Key, String> expected = new HashMap<>();
        if (has("role") && known.containsKey("role")) {
            Text.pieces(known.get("role"), ",").forEach(role -> expected.put(Roles.label(role), "*"));
        }
        if (has("default-team")) {
            expected.put(TEAM, "none");
        }
        if (has("tagged-team") && known.containsKey("team")) {
            expected.put(TEAM, known.get("team"));
        }
        if (has("gpu") && expected.containsKey(Roles.label("gpu"))) {
            expected.put(GPU_TAINT, "true");
        }
        if (has("single") && known.containsKey("single")) {
            expected.put(LEGACY, "-");
        }
        if (has("import") && !narrowed && known.containsKey("l/extra")) {
            expected.put(new Key.Label("extra"), known.get("l/extra"));
        }
        if (has("pool") && known.getOrDefault("group", "").contains("-")) {
            expected.put(POOL, known.get("group").equals("GPU-1") ? "g" : "other");
        }
        if (has("note") && known.containsKey("note")) {
            expected.put(NOTE, known.get("note"));
        }
        for (Key cost : has("cost") ? COSTS : List.<Key>of()) {
            Optional.ofNullable(known.get(costTag(cost)))
                    .filter(value -> !value.contains(" "))
                    .ifPresent(value -> expected.put(cost, value));
        }
        return expected;
    }

    boolean isAsExpected() {
        NodeState state = state();
        return expected().entrySet().stream().allMatch(each -> switch (each.getValue()) {
            case "*" -> state.get(each.getKey()) != null;
            case "-" -> state.get(each.getKey()) == null;
            default -> each.getValue().equals(state.get(each.getKey()));
        });
    }
}
