package io.rolecall.kube.node;

import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.json.Json;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON of a problem, which is the same on a Node, on the Lease and in every command's output. */
public final class ProblemCodec {
    /** Both kinds of subject go under {@code rule}. This member marks a user's rule that has the name of one of Rolecall's parts. */
    private static final String IS_RULE = "isRule";

    private ProblemCodec() {}

    public static ObjectNode write(Problem problem) {
        String word = problem.subject().word();
        ObjectNode json = Json.object().put("rule", word).put("message", problem.message());
        if (problem.subject() instanceof Subject.OfRule
                && Subject.Part.named(word).isPresent()) {
            json.put(IS_RULE, true);
        }
        return LedgerCodec.putInstallation(json, problem.installation());
    }

    public static void putAll(ObjectNode parent, List<Problem> problems) {
        ArrayNode list = parent.putArray("problems");
        problems.forEach(problem -> list.add(write(problem)));
    }

    public static Problem read(JsonNode stored) {
        String word = Json.text(stored, "rule");
        Optional<Subject.Part> part = Subject.Part.named(word);
        Subject subject =
                part.isPresent() && !stored.path(IS_RULE).booleanValue(false) ? part.get() : new Subject.OfRule(word);
        return new Problem(subject, Json.text(stored, "message"), LedgerCodec.installation(stored));
    }
}
