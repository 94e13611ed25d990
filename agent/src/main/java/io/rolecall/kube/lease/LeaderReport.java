package io.rolecall.kube.lease;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.json.Json;
import io.rolecall.kube.node.ProblemCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the controller knows and the Nodes do not show, such as that a Node cannot be written. The leader keeps it in an annotation
 * on its Lease, where {@code status} reads it.
 *
 * <p>The Lease is written every second or two, so the report is kept small. It has each message once, and a short hash in place of
 * each Node's name.
 *
 * @param fleet the problems that concern every Node
 * @param nodes the problem of each other Node, by the hash of its name
 */
public record LeaderReport(List<Problem> fleet, Map<String, Problem> nodes) {
    static final String ANNOTATION = "rolecall.io/report";

    public static final Problem PENDING = new Problem(
            Subject.Part.PENDING, "the controller has yet to check this Node; run status again in a moment");

    /** The report of a leader that has just taken over. */
    public static final LeaderReport STARTING = new LeaderReport(List.of(PENDING), Map.of());

    public static final LeaderReport EMPTY = new LeaderReport(List.of(), Map.of());

    private static final int MAX_NODES = 10_000;

    /** A longer backlog is reported for the whole fleet, since listing it every second would slow the work on it. */
    private static final int MAX_PENDING = 500;

    private static final int MAX_MESSAGES = 20;
    private static final int HASH_LENGTH = 8;
    private static final Problem OTHER = new Problem(
            Subject.Part.CONTROLLER, "the controller cannot record this Node's problem; its log has the cause");

    /** {@code byName} has the problem of each Node that has one. */
    public static LeaderReport of(List<Problem> fleet, Map<String, Problem> byName) {
        if (byName.values().stream().filter(PENDING::equals).count() > MAX_PENDING) {
            Map<String, Problem> others = new HashMap<>(byName);
            others.values().removeIf(PENDING::equals);
            return of(Stream.concat(fleet.stream(), Stream.of(PENDING)).toList(), others);
        }
        // The apiserver's messages name their Node, and would otherwise all differ.
        Map<Problem, List<String>> groups = byName.entrySet().stream()
                .collect(groupingBy(
                        each -> new Problem(
                                each.getValue().subject(),
                                each.getValue().message().replace('"' + each.getKey() + '"', "...")),
                        mapping(Map.Entry::getKey, toList())));
        List<Problem> commonestFirst = groups.keySet().stream()
                .sorted(Comparator.comparingInt((Problem problem) ->
                                -requireNonNull(groups.get(problem)).size())
                        .thenComparing(Problem::message))
                .toList();
        if (byName.size() > MAX_NODES) {
            Problem commonest = commonestFirst.getFirst();
            Problem summary = new Problem(
                    commonest.subject(),
                    "more than " + MAX_NODES + " Nodes have problems, and this may be one; the commonest is: "
                            + commonest.message());
            return new LeaderReport(
                    Stream.concat(fleet.stream(), Stream.of(summary)).toList(), Map.of());
        }
        Map<String, Problem> nodes = new HashMap<>();
        for (int i = 0; i < commonestFirst.size(); i++) {
            Problem shown = i < MAX_MESSAGES ? commonestFirst.get(i) : OTHER;
            requireNonNull(groups.get(commonestFirst.get(i))).forEach(name -> nodes.put(hash(name), shown));
        }
        return new LeaderReport(fleet, nodes);
    }

    public List<Problem> problemsOf(String nodeName) {
        return Stream.concat(fleet.stream(), Stream.ofNullable(nodes.isEmpty() ? null : nodes.get(hash(nodeName))))
                .toList();
    }

    /** Whether the controller has checked this Node, and found a problem that is its own. */
    public boolean singlesOut(String nodeName) {
        return !PENDING.equals(nodes.getOrDefault(hash(nodeName), PENDING));
    }

    /** Whether the controller has Nodes that it has yet to check, so that a later report will tell more. */
    public boolean isProvisional() {
        return Stream.concat(fleet.stream(), nodes.values().stream())
                .anyMatch(problem -> problem.isAbout(Subject.Part.PENDING));
    }

    String encode() {
        ObjectNode root = Json.object();
        ArrayNode problems = root.putArray("problems");
        fleet.forEach(problem -> problems.add(ProblemCodec.write(problem)));
        Map<Problem, StringBuilder> hashes = new LinkedHashMap<>();
        new TreeMap<>(nodes)
                .forEach((hash, problem) -> hashes.computeIfAbsent(problem, _ -> new StringBuilder())
                        .append(hash));
        hashes.forEach(
                (problem, joined) -> problems.add(ProblemCodec.write(problem).put("nodes", joined.toString())));
        return Json.write(root);
    }

    /** A leader that has written no report is not taken to have found every Node well. */
    static LeaderReport decode(String text) {
        return Json.parseObject(text)
                .map(root -> {
                    LeaderReport report = new LeaderReport(new ArrayList<>(), new HashMap<>());
                    root.path("problems").forEach(report::add);
                    return report;
                })
                .orElse(STARTING);
    }

    private void add(JsonNode stored) {
        Problem problem = ProblemCodec.read(stored);
        String hashes = Json.text(stored, "nodes");
        if (hashes.isEmpty()) {
            fleet.add(problem);
        }
        for (int end = HASH_LENGTH; end <= hashes.length(); end += HASH_LENGTH) {
            nodes.put(hashes.substring(end - HASH_LENGTH, end), problem);
        }
    }

    /** A name-based UUID is a digest of the name, and 48 bits of it tell the largest fleet's Nodes apart. */
    private static String hash(String nodeName) {
        long digest = UUID.nameUUIDFromBytes(nodeName.getBytes(UTF_8)).getMostSignificantBits();
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(Long.BYTES).putLong(digest).array())
                .substring(0, HASH_LENGTH);
    }
}
