package io.rolecall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the fleet's flags refuse before any cluster or cloud is asked. */
class FleetFlagsTest extends InProcessCli {
    @ParameterizedTest
    @CsvSource({
        "plan --all --node a, not both",
        "plan --all --tag a=b, are for one node",
        "plan -l a=b --node-file n.yaml, are for one node",
        "plan --facts f.json, add --all",
        "plan --all --facts absent.json, does not exist",
        "plan --all -n other, -n says where --installed looks",
        "plan --all --installed --config x, only one of",
        "facts -l a=b --node a, not both",
        "status a -l a=b, not both",
        "cleanup, give either"
    })
    void flagsThatContradictEachOtherGetExitTwo(String arguments, String cause) {
        Result result = run(arguments.split(" ", -1));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"nodes": [                                                    | not valid JSON at line 1
            []                                                             | has no list "nodes"
            {"nodes": [{"tags": {}}]}                                      | entry 1 has no name
            {"nodes": [{"name": "a", "tags": {}}, {"name": "a"}]}          | entry 2 repeats the name "a"
            {"nodes": [{"name": "a", "tags": {"n": 1}}]}                   | tags must be an object whose values are all strings
            {"nodes": [{"name": "a", "tags": [], "cloud": "aws"}]}         | tags must be an object
            {"nodes": [{"name": "a", "tags": {}, "cloud": "mine"}]}        | cloud is "mine"
            {"nodes": [{"name": "a", "state": "right"}]}                   | no entry has tags or metadata
            """)
    void aBadSnapshotIsRefusedWithItsFault(String snapshot, String cause) throws IOException {
        Result result = run("plan", "--all", "--facts", file(snapshot));

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
    }

    @Test
    void aWrittenSnapshotMayLeaveOutAllButTheTags() throws IOException {
        String snapshot = file(
                "{\"nodes\": [{\"name\": \"a\", \"tags\": {\"node-role\": \"gpu\"}}, {\"name\": \"b\", \"metadata\": {}}]}");

        assertThat(run("plan", "--facts", snapshot, "--node-file", file("metadata: {name: a}"))
                        .out())
                .contains("+ label node-role.kubernetes.io/gpu=");
        assertThat(run("plan", "--facts", snapshot, "--node-file", file("metadata: {name: b}"))
                        .out())
                .contains("the snapshot has no tags for this Node");
    }
}
