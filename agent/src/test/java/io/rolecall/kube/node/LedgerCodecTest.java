package io.rolecall.kube.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.core.node.Waiting;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LedgerCodecTest {
    /** Stored on users' Nodes: every later release must read this. */
    private static final String VERSION_1 =
            "{\"version\":1,\"labels\":{\"legacy\":{\"rule\":\"off\",\"value\":null,\"previous\":\"true\"},\"team\":{\"rule\":\"r\",\"value\":\"a\",\"previous\":null}},\"taints\":{\"ci:NoSchedule\":{\"rule\":\"r\",\"value\":\"\",\"previous\":null}},\"problems\":[{\"rule\":\"r\",\"message\":\"m\"}]}";

    @Test
    void versionOneReadsWholeAndWritesBackTheSame() {
        Ledger ledger = LedgerCodec.decode(VERSION_1);

        assertThat(ledger.entries())
                .containsExactly(
                        entry(new Key.Label("legacy"), new Ledger.Entry("off", null, "true", Ledger.NO_INSTALLATION)),
                        entry(new Key.Label("team"), new Ledger.Entry("r", "a", null, Ledger.NO_INSTALLATION)),
                        entry(
                                new Key.Taint("ci", Effect.NO_SCHEDULE),
                                new Ledger.Entry("r", "", null, Ledger.NO_INSTALLATION)));
        assertThat(ledger.problems()).containsExactly(Problem.ofRule("r", "m"));
        assertThat(LedgerCodec.encode(ledger, null)).isEqualTo(VERSION_1);
    }

    @Test
    void anEntryThatWouldFailAWriteMakesTheStateEmpty() {
        assertThat(LedgerCodec.decode(VERSION_1.replace("\"true\"", "\"not valid\"")))
                .isEqualTo(Ledger.EMPTY);
    }

    @Test
    void aNewerStateKeepsEveryFieldAndGainsOnlyWhatItLacks() {
        String stored = "{\"version\": 2, \"labels\": {\"team\": [\"new shape\"]}, \"future\": true}";
        Ledger read = LedgerCodec.decode(stored);
        Ledger.Entry entry = new Ledger.Entry("r", "a", null, Ledger.NO_INSTALLATION);

        assertThat(LedgerCodec.encode(read, stored)).isEqualTo(stored);
        assertThat(LedgerCodec.encode(
                        read.withEntries(
                                new TreeMap<>(Map.of(new Key.Label("team"), entry, new Key.Label("x"), entry))),
                        stored))
                .isEqualTo(
                        "{\"version\":2,\"labels\":{\"team\":[\"new shape\"],\"x\":{\"rule\":\"r\",\"value\":\"a\",\"previous\":null}},\"future\":true}");
    }

    @Test
    void membersThatThisReleaseDoesNotKnowAreKeptAtEveryLevel() {
        String stored = """
                {"version":1,"future":[1],"labels":{"team":{"rule":"r","value":"a","previous":null,"since":2}},\
                "problems":[{"rule":"r","message":"m","instance":"other","code":3}]}""";
        Ledger ledger = LedgerCodec.decode(stored)
                .withEntries(new TreeMap<>(Map.of(new Key.Label("team"), new Ledger.Entry("r", "b", null, "own"))))
                .withProblems("own", List.of(Problem.ofRule("r", "new")));

        assertThat(LedgerCodec.encode(ledger, stored)).isEqualTo("""
                {"version":1,"future":[1],"labels":{"team":{"rule":"r","value":"b","previous":null,"since":2,"instance":"own"}},\
                "problems":[{"rule":"r","message":"m","instance":"other","code":3},{"rule":"r","message":"new","instance":"own"}]}""");
        assertThat(LedgerCodec.encode(Ledger.EMPTY, stored)).isEqualTo("{\"version\":1,\"future\":[1]}");
    }

    @Test
    void theOwnedListKeepsAnUnknownKindOfKeyAndDropsJunk() {
        String stored = "team,ci:NoSchedule,later:Kind,, spaced,!";
        Ledger ledger = LedgerCodec.decode(null, stored, null);

        assertThat(ledger.owned()).containsExactly(new Key.Label("team"), new Key.Taint("ci", Effect.NO_SCHEDULE));
        assertThat(LedgerCodec.encodeOwned(ledger, stored)).isEqualTo("team,ci:NoSchedule,later:Kind");
    }

    @Test
    void aWaitingPlanReadsWholeAndAnUnknownStageIsAHold() {
        String stored = """
            {"version":1,"waiting":{"own":{"stage":"waiting","since":"2026-01-01T00:00:00Z",\
            "changes":[{"key":"ci:NoSchedule","before":"","after":null,"rule":"r","cause":"why"}]}}}""";
        Waiting plan = new Waiting(
                new Waiting.Timed(Optional.empty()),
                Instant.parse("2026-01-01T00:00:00Z"),
                List.of(new Change(new Key.Taint("ci", Effect.NO_SCHEDULE), "", null, "r", "why")),
                0,
                "",
                Optional.empty());

        assertThat(LedgerCodec.decode(stored).waiting()).containsExactly(entry("own", plan));
        assertThat(LedgerCodec.encode(LedgerCodec.decode(stored), null)).isEqualTo(stored);
        assertThat(LedgerCodec.decode(stored.replace(":\"waiting\"", ":\"later\""))
                        .waiting())
                .containsExactly(entry("own", plan.at(new Waiting.Held("too many nodes were waiting"))));
        assertThat(LedgerCodec.decode(stored.replace("ci:NoSchedule", "not a key"))
                        .waiting())
                .isEmpty();
    }

    @Test
    void aHistoryReadsWholeAndADamagedPartOfItIsLeftOut() {
        String stored = """
            {"version":1,"history":{"own":{"inService":true,"lastChange":{"time":"2026-01-01T00:00:00Z","approved":false,\
            "changes":[{"key":"a","before":"","after":null,"rule":"r","cause":"why"}],"unlisted":2},\
            "lastDisruption":"2026-01-01T00:00:00Z","counted":[{"time":"2026-01-01T00:00:00Z","fingerprint":"ffffffffffffffff"}]}}}""";
        Instant time = Instant.parse("2026-01-01T00:00:00Z");
        History.LastChange last =
                new History.LastChange(time, false, List.of(new Change(new Key.Label("a"), "", null, "r", "why")), 2);

        assertThat(LedgerCodec.decode(stored).history("own"))
                .isEqualTo(new History(
                        true,
                        Optional.of(last),
                        Optional.of(time),
                        List.of(new History.Counted(time, -1)),
                        false,
                        Set.of()));
        assertThat(LedgerCodec.encode(LedgerCodec.decode(stored), null)).isEqualTo(stored);
        assertThat(LedgerCodec.decode(stored.replace("2026", "+999999999")).history("own"))
                .isEqualTo(History.blank(true));
    }

    @Test
    void aRuleWithTheNameOfOneOfRolecallsPartsIsToldFromThatPart() {
        List<Problem> problems = List.of(Problem.ofRule("agent", "a"), new Problem(Subject.Part.AGENT, "b"));

        String stored = LedgerCodec.encode(Ledger.EMPTY.withProblems("", problems), null);

        assertThat(LedgerCodec.decode(stored).problems()).isEqualTo(problems);
        assertThat(stored).contains("{\"rule\":\"agent\",\"message\":\"b\"}");
    }
}
