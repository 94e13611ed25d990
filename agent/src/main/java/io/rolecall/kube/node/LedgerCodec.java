package io.rolecall.kube.node;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Syntax;
import io.rolecall.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The text of the annotations {@code rolecall.io/state} and {@code rolecall.io/owned}. Writing keeps whatever this version
 * does not know, and gives back the stored text when nothing has changed, so text can be compared.
 */
public final class LedgerCodec {
    public static final String ANNOTATION = "rolecall.io/state";

    /** Key ids between commas, which is a form that the admission policy's CEL can split. */
    public static final String OWNED_ANNOTATION = "rolecall.io/owned";

    private static final int VERSION = 1;

    private static final String PROBLEMS = "problems";
    private static final String INSTALLATION = "instance";

    private LedgerCodec() {}

    /** Never fails: text that is corrupt in any part counts as empty, unless a newer version wrote it. */
    public static Ledger decode(@Nullable String text) {
        return parse(text).flatMap(LedgerCodec::read).orElse(Ledger.EMPTY);
    }

    /** The ledger in both annotations, and in the label {@code rolecall.io/disrupted}. */
    static Ledger decode(@Nullable String state, @Nullable String owned, @Nullable String disrupted) {
        NavigableSet<Key> keys = new TreeSet<>();
        ids(owned).forEach(id -> Key.parse(id).ifPresent(keys::add));
        return decode(state).withOwned(keys).withLastCounted(HistoryCodec.readLabel(disrupted));
    }

    /** The text to store in place of {@code stored}; null if there is nothing to record. */
    public static @Nullable String encode(Ledger ledger, @Nullable String stored) {
        Optional<ObjectNode> before = parse(stored).filter(root -> read(root).isPresent());
        ObjectNode root =
                before.map(ObjectNode::deepCopy).orElseGet(() -> Json.object().put("version", VERSION));
        putEntries(root, ledger);
        if (!ledger.newer()) {
            removeOtherEntries(root, ledger);
            replaceProblems(root, ledger.problems());
            WaitingCodec.SECTION.replace(root, ledger.waiting());
            HistoryCodec.SECTION.replace(root, ledger.histories());
            if (root.size() == 1) {
                return null;
            }
        }
        return before.equals(Optional.of(root)) ? stored : Json.write(root);
    }

    /** The owned list to store in place of {@code stored}; null if it is empty. */
    static @Nullable String encodeOwned(Ledger ledger, @Nullable String stored) {
        Set<String> ids = new LinkedHashSet<>();
        ledger.owned().forEach(key -> ids.add(key.listId()));
        ids(stored).stream().filter(LedgerCodec::isUnknownKindOfKey).forEach(ids::add);
        return ids.isEmpty() ? null : ids.equals(Set.copyOf(ids(stored))) ? stored : String.join(",", ids);
    }

    private static Optional<ObjectNode> parse(@Nullable String text) {
        return Optional.ofNullable(text).flatMap(Json::parseObject);
    }

    /** Spaces are not trimmed, since the policy does not trim them either. */
    private static List<String> ids(@Nullable String list) {
        return list == null ? List.of() : List.of(list.split(",", -1));
    }

    private static boolean isUnknownKindOfKey(String id) {
        int colon = id.indexOf(':');
        return colon > 0
                && Syntax.isKey(id.substring(0, colon))
                && Key.parse(id).isEmpty();
    }

    /** Empty if the state is corrupt. */
    private static Optional<Ledger> read(JsonNode root) {
        int version = root.path("version").isInt() ? root.path("version").intValue() : 0;
        NavigableMap<Key, Ledger.Entry> entries = new TreeMap<>();
        boolean intact = true;
        for (KeyKind kind : KeyKind.values()) {
            intact &= readSection(kind, root.path(kind.plural()), entries);
        }
        return version > VERSION || (version == VERSION && intact)
                ? Optional.of(new Ledger(
                        entries,
                        readProblems(root),
                        version > VERSION,
                        new TreeSet<>(),
                        WaitingCodec.SECTION.read(root),
                        HistoryCodec.SECTION.read(root),
                        Optional.empty()))
                : Optional.empty();
    }

    /** Takes the entries that are well formed, and tells whether all were. */
    private static boolean readSection(KeyKind kind, JsonNode section, Map<Key, Ledger.Entry> entries) {
        boolean intact = section.isObject() || section.isMissingNode();
        for (Map.Entry<String, JsonNode> field : section.properties()) {
            Optional<Key> key = Key.parse(field.getKey() + kind.listSuffix()).filter(parsed -> parsed.kind() == kind);
            JsonNode entry = field.getValue();
            String rule = Json.text(entry, "rule");
            if (key.isPresent()
                    && !rule.isEmpty()
                    && rule.length() <= Ledger.MAX_RULE_NAME
                    && isValueOrNull(kind, entry.path("value"))
                    && isValueOrNull(kind, entry.path("previous"))) {
                entries.put(
                        key.get(),
                        new Ledger.Entry(
                                Text.abbreviate(Text.printable(rule), Ledger.MAX_RULE_NAME),
                                entry.path("value").stringValue(null),
                                entry.path("previous").stringValue(null),
                                installation(entry)));
            } else {
                intact = false;
            }
        }
        return intact;
    }

    private static List<Problem> readProblems(JsonNode root) {
        Map<String, Integer> counts = new HashMap<>();
        List<Problem> problems = new ArrayList<>();
        for (JsonNode stored : root.path(PROBLEMS)) {
            if (stored.path("message").isString()
                    && counts.merge(installation(stored), 1, Integer::sum) <= Ledger.MAX_PROBLEMS) {
                problems.add(ProblemCodec.read(stored));
            }
        }
        return problems;
    }

    /** A name that no installation could have counts as none. */
    static String installation(JsonNode stored) {
        String name = Json.text(stored, INSTALLATION);
        return Syntax.isValue(name) ? name : Ledger.NO_INSTALLATION;
    }

    static boolean isValueOrNull(KeyKind kind, JsonNode value) {
        return value.isNull() || (value.isString() && kind.accepts(value.stringValue()));
    }

    private static void putEntries(ObjectNode root, Ledger ledger) {
        ledger.entries().forEach((key, entry) -> {
            String name = key.kind().plural();
            JsonNode section = root.has(name) ? root.get(name) : root.putObject(name);
            if (section instanceof ObjectNode entries && !(ledger.newer() && entries.has(key.id()))) {
                putInstallation(
                        entries.withObjectProperty(key.id())
                                .put("rule", entry.rule())
                                .put("value", entry.value())
                                .put("previous", entry.previous()),
                        entry.installation());
            }
        });
    }

    private static void removeOtherEntries(ObjectNode root, Ledger ledger) {
        for (KeyKind kind : KeyKind.values()) {
            Set<String> ids = ledger.entries().keySet().stream()
                    .filter(key -> key.kind() == kind)
                    .map(Key::id)
                    .collect(Collectors.toSet());
            if (root.get(kind.plural()) instanceof ObjectNode entries
                    && entries.retain(ids).isEmpty()) {
                root.remove(kind.plural());
            }
        }
    }

    private static void replaceProblems(ObjectNode root, List<Problem> problems) {
        Map<Problem, JsonNode> stored = new HashMap<>();
        root.path(PROBLEMS).forEach(each -> stored.put(ProblemCodec.read(each), each));
        root.remove(PROBLEMS);
        problems.forEach(problem ->
                root.withArrayProperty(PROBLEMS).add(stored.getOrDefault(problem, ProblemCodec.write(problem))));
    }

    static ObjectNode putInstallation(ObjectNode object, String installation) {
        return installation.equals(Ledger.NO_INSTALLATION) ? object : object.put(INSTALLATION, installation);
    }
}
