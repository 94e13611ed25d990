package io.rolecall.command.approve;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class WaitingNodeTest {
    private static Waiting held(String taint) {
        return new Waiting(
                new Waiting.Held("too many"),
                Instant.EPOCH,
                List.of(new Change(new Key.Taint(taint, Effect.NO_SCHEDULE), null, "", "rule", "why")),
                0,
                "",
                Optional.empty());
    }

    private static NodeState node(Map<String, Waiting> waiting, String approvals) {
        Ledger ledger =
                new Ledger(new TreeMap<>(), List.of(), false, new TreeSet<>(), waiting, Map.of(), Optional.empty());
        return new NodeState(
                "n1",
                "",
                Instant.EPOCH,
                new TreeMap<>(),
                ledger,
                0,
                new Instructions(Optional.empty(), Set.of(approvals.split(","))));
    }

    @Test
    void anotherInstallationsApprovalDoesNotPassForOneOfAPlanThatHasChanged() {
        Map<String, Waiting> before = Map.of("a", held("first"), "b", held("other"));
        WaitingNode shown = WaitingNode.of(node(before, held("other").approval("n1")), Optional.of("a"), Set.of())
                .orElseThrow();

        assertThat(shown.isApprovedOn(node(before, shown.approval()))).isTrue();
        assertThat(shown.isApprovedOn(node(Map.of("a", held("second"), "b", held("other")), shown.approval())))
                .isFalse();
    }
}
