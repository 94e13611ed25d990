package io.rolecall.kube.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeDocumentTest {
    /** This is not tried on a real apiserver, whose own time for each write to such a Node can exceed a test's. */
    @Test
    void managedFieldsThatAreTooLargeToKeepLeaveTheRestOfTheNodeReadable() {
        String fields =
                IntStream.range(0, 60_000).mapToObj(i -> "\"f:k" + i + "\": {}").collect(joining(","));
        String json = """
                {"metadata": {"name": "odd", "managedFields": [{"manager": "m", "fieldsV1": {"f:metadata": {"f:labels": {%s}}}}],
                              "labels": {"node-role.kubernetes.io/web": ""}},
                 "spec": {"unschedulable": true}}
                """.formatted(fields);

        try (JsonSkimmer answer = new JsonSkimmer(new ByteArrayInputStream(json.getBytes(UTF_8)))) {
            answer.firstObject();
            NodeDocument node = NodeDocument.of(answer.read(NodeDocument.SHAPE));

            assertThat(node.unreadable()).isEmpty();
            assertThat(node.state().roles()).containsExactly("web");
            assertThat(node.isCordoned()).isTrue();
            assertThat(node.metadata()
                            .at("/managedFields/0/fieldsV1/f:metadata/f:labels")
                            .size())
                    .isBetween(1, 40_000);
        }
    }
}
