package io.rolecall.lab.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Unchecked;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** The apiserver's own record of what service accounts asked of it. Each line is read once, since tests ask while they poll. */
public final class AuditLog {
    private static final int MAX_ROUNDS = 5;
    private static final String MARKER = "/version?marker=";

    private final Path file;
    private final Kube admin;

    /** By their audit ids, since a watch is logged when it starts and again when it ends. */
    private final Map<String, Request> requests = new LinkedHashMap<>();

    private final Set<String> markers = new HashSet<>();
    private long bytesRead;

    AuditLog(Path file, Kube admin) {
        this.file = file;
        this.admin = admin;
    }

    public Path file() {
        return file;
    }

    /** One request. {@code node} is the one that its token is bound to. */
    public record Request(
            String node,
            String verb,
            String resource,
            String name,
            boolean dryRun,
            int status,
            Instant at,
            Instant completed) {

        /** Whether it tried to change a Node, with or without success. */
        public boolean isWrite() {
            return resource.equals("nodes")
                    && !dryRun
                    && !List.of("get", "list", "watch").contains(verb);
        }
    }

    public List<Request> all() {
        return read(_ -> true);
    }

    public List<Request> of(String node) {
        return read(request -> request.node().equals(node));
    }

    public List<Request> writes(String node) {
        return of(node).stream().filter(Request::isWrite).toList();
    }

    /** The attempts to change this Node, by any service account. */
    public List<Request> writesTo(String node) {
        return read(request -> request.isWrite() && request.name().equals(node));
    }

    /**
     * A request is logged after its reply has gone out, so a count that is taken at once may be too low. This sends a request of its
     * own and waits for that to be logged, until one more such round brings nothing new. A client that never rests is counted as it stands.
     */
    private List<Request> read(Predicate<Request> wanted) {
        List<Request> seen = known(wanted);
        for (int round = 0; round < MAX_ROUNDS; round++) {
            String marker = MARKER + UUID.randomUUID();
            admin.get(marker);
            Await.until("the audit log has caught up", () -> hasLogged(marker));
            int before = seen.size();
            seen = known(wanted);
            if (seen.size() == before) {
                break;
            }
        }
        return seen;
    }

    private synchronized List<Request> known(Predicate<Request> wanted) {
        Unchecked.run(this::readOn);
        return requests.values().stream().filter(wanted).toList();
    }

    private synchronized boolean hasLogged(String marker) {
        Unchecked.run(this::readOn);
        return markers.remove(marker);
    }

    /** A line that is still being written is left for the next time. */
    private void readOn() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(bytesRead);
            String text = new String(in.readAllBytes(), ISO_8859_1);
            String whole = text.substring(0, text.lastIndexOf('\n') + 1);
            bytesRead += whole.length();
            whole.lines().flatMap(line -> Json.parseObject(line).stream()).forEach(this::add);
        }
    }

    private void add(JsonNode event) {
        String uri = Json.text(event, "requestURI");
        if (uri.startsWith(MARKER)) {
            markers.add(uri);
        } else if (!uri.contains("/version")) {
            requests.putIfAbsent(
                    Json.text(event, "auditID"),
                    new Request(
                            event.at("/user/extra/authentication.kubernetes.io~1node-name/0")
                                    .asString(""),
                            Json.text(event, "verb"),
                            Json.text(event.path("objectRef"), "resource"),
                            Json.text(event.path("objectRef"), "name"),
                            uri.contains("dryRun"),
                            event.at("/responseStatus/code").asInt(0),
                            Instant.parse(Json.text(event, "requestReceivedTimestamp")),
                            Instant.parse(Json.text(event, "stageTimestamp"))));
        }
    }
}
