package io.rolecall.kube.node;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.node.Waiting;
import io.rolecall.json.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The member {@code waiting} of the state annotation, which holds the plan that each installation has put off. */
final class WaitingCodec {
    /** A record that is damaged counts as none, so its plan starts to wait again. */
    static final InstallationSection<Waiting> SECTION =
            new InstallationSection<>("waiting", WaitingCodec::waiting, WaitingCodec::json);

    private WaitingCodec() {}

    private static ObjectNode json(Waiting plan) {
        ObjectNode json = Json.object()
                .put("stage", plan.isHeld() ? "held" : "waiting")
                .put("since", plan.since().toString());
        switch (plan.stage()) {
            case Waiting.Timed timed -> timed.until().ifPresent(time -> json.put("until", time.toString()));
            case Waiting.Held held -> json.put("reason", held.reason());
        }
        plan.identity()
                .ifPresent(identity -> json.put("id", identity.changeId()).put("revocation", identity.revocation()));
        ChangesCodec.put(json, plan.changes());
        return plan.unlisted() == 0
                ? json
                : json.put("unlisted", plan.unlisted()).put("unlistedDigest", plan.unlistedDigest());
    }

    private static Optional<Waiting> waiting(JsonNode stored) {
        List<Change> changes = ChangesCodec.read(stored).orElse(null);
        int unlisted = Math.max(0, stored.path("unlisted").intValue(0));
        if (changes == null || (changes.isEmpty() && unlisted == 0)) {
            return Optional.empty();
        }
        String id = Json.text(stored, "id");
        return Json.time(stored, "since")
                .map(since -> new Waiting(
                        stage(stored),
                        since,
                        changes,
                        unlisted,
                        unlisted == 0 ? "" : Json.text(stored, "unlistedDigest"),
                        id.isEmpty() || !Syntax.isValue(id)
                                ? Optional.empty()
                                : Optional.of(new Waiting.Identity(id, Json.text(stored, "revocation")))));
    }

    /** Earlier versions also stored {@code queued}. A stage that only a later version knows counts as a hold, under which nothing happens. */
    private static Waiting.Stage stage(JsonNode stored) {
        return switch (Json.text(stored, "stage")) {
            case "waiting", "queued" -> new Waiting.Timed(Json.time(stored, "until"));
            default ->
                new Waiting.Held(
                        stored.has("reason") ? ChangesCodec.text(stored, "reason") : "too many nodes were waiting");
        };
    }
}
