package io.rolecall.kube.client;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.rolecall.json.Json;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.ObjectNode;

/** How fabric8's models are read from JSON. */
public final class Models {
    /** More than an apiserver stores in one object, whether as one name, one string or one depth of nesting. */
    private static final int BEYOND_ANY_OBJECT = 4 * 1024 * 1024;

    /** A kubelet chooses what its Node and its mirror pods hold, and must not be able to make a whole list unreadable. */
    public static StreamReadConstraints anythingThatIsStored() {
        return StreamReadConstraints.builder()
                .maxNameLength(BEYOND_ANY_OBJECT)
                .maxStringLength(BEYOND_ANY_OBJECT)
                .maxNumberLength(BEYOND_ANY_OBJECT)
                .maxNestingDepth(BEYOND_ANY_OBJECT)
                .build();
    }

    /** Nothing reads this field, which is a third of a pod and may be nested to any depth. */
    @JsonIgnoreProperties(value = "managedFields", ignoreUnknown = true)
    private interface WithoutManagedFields {}

    /** It is set up on first use, which an agent never reaches. */
    private static final class Lazy {
        static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization(
                JsonMapper.builder(JsonFactory.builder()
                                .streamReadConstraints(anythingThatIsStored())
                                .build())
                        .configureForJackson2()
                        .addModule(
                                new SimpleModule("reflective binding").setDeserializerModifier(new ReflectiveBinding()))
                        .addMixIn(ObjectMeta.class, WithoutManagedFields.class)
                        .changeDefaultNullHandling(_ -> JsonSetter.Value.construct(Nulls.SKIP, Nulls.SKIP))
                        .build(),
                false);
    }

    private Models() {}

    static KubernetesSerialization serialization() {
        return Lazy.SERIALIZATION;
    }

    /** Throws {@code KubernetesClientException} if a field has the wrong type. */
    public static <T> T from(JsonNode json, Class<T> model) {
        return serialization().unmarshal(Json.write(json), model);
    }

    public static <T> T copy(T model) {
        return serialization().clone(model);
    }

    public static ObjectNode toJson(Object model) {
        return Json.parseObject(serialization().asJson(model)).orElseThrow();
    }
}
