package io.rolecall.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.rolecall.Junk;
import io.rolecall.json.Json;
import io.rolecall.kube.client.Models;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.JsonNode;

/** Whatever a pod's spec holds, it can be read. */
class PodJunkTest {
    private static final String POD_SPEC = """
            {"nodeSelector": {"a": "b"}, "tolerations": [{"key": "t", "operator": "Equal", "value": "v", "tolerationSeconds": 1}],
             "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [
               {"matchExpressions": [{"key": "a", "operator": "Gt", "values": ["1"]}],
                "matchFields": [{"key": "metadata.name", "operator": "In", "values": ["n"]}]}]}}}}
            """;

    @Provide
    Arbitrary<String> podSpecs() {
        return Junk.damagedJson(POD_SPEC);
    }

    @Property(seed = Junk.SEED, tries = 1000)
    void aPodsSpec(@ForAll("podSpecs") String text) {
        ObjectMeta metadata = new ObjectMetaBuilder().withName("p").build();
        Json.parseObject(text)
                .flatMap(PodJunkTest::bound)
                .ifPresent(
                        spec -> assertThat(Workloads.of(metadata, spec).name()).isEqualTo("/p"));
    }

    /** An apiserver stores no spec whose fields have the wrong types, and doctor reports such values. */
    private static Optional<PodSpec> bound(JsonNode spec) {
        try {
            return Optional.of(Models.from(spec, PodSpec.class));
        } catch (KubernetesClientException e) {
            return Optional.empty();
        }
    }
}
