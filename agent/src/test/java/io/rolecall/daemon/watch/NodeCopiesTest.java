package io.rolecall.daemon.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.config.RulesFile;
import io.rolecall.core.node.Roles;
import io.rolecall.json.Json;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodeTrimmer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class NodeCopiesTest {
    private final List<String> told = new ArrayList<>();
    private final NodeCopies copies = new NodeCopies(
            new NodeSelection.Labelled("", new NodeTrimmer(RulesFile.builtIn().rules())), told::add);

    private static NodeDocument node(String uid, int version, String label) {
        ObjectNode node = Json.object();
        node.putObject("metadata")
                .put("name", "n")
                .put("uid", uid)
                .put("resourceVersion", String.valueOf(version))
                .putObject("labels")
                .put(label, "");
        return new NodeDocument(node);
    }

    private Optional<String> version() {
        return copies.get("n").map(NodeDocument::resourceVersion);
    }

    @Test
    void onlyAChangeThatBearsOnThePlanAsksForAPass() {
        copies.watched(node("u", 1, "team"));
        copies.watched(node("u", 2, "unread"));
        assertThat(told).hasSize(1);
        assertThat(version()).contains("2");

        copies.watched(node("u", 3, Roles.PREFIX + "gpu"));
        assertThat(told).hasSize(2);
    }

    @Test
    void aSlowListUndoesNoPatchButALaterOneFollowsARestoredEtcd() {
        copies.watched(node("u", 5, "a"));
        long mark = copies.mark();
        copies.patched(node("u", 6, "a"));
        copies.read(node("u", 5, "a"), mark);
        copies.listEnded(mark);
        assertThat(version()).contains("6");

        copies.read(node("u", 2, "a"), copies.mark());
        assertThat(version()).contains("2");
        copies.listEnded(copies.mark());
        assertThat(version()).isEmpty();
    }

    @Test
    void theReplyToAPatchBringsBackNoDeletedNodeAndALateDeletionSparesItsSuccessor() {
        copies.watched(node("old", 1, "a"));
        copies.deleted(node("old", 3, "a"));
        copies.patched(node("old", 2, "a"));
        assertThat(version()).isEmpty();

        copies.watched(node("new", 4, "a"));
        copies.deleted(node("old", 3, "a"));
        assertThat(version()).contains("4");
    }
}
