package io.rolecall.command.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.rolecall.cluster.PodTemplate;
import io.rolecall.config.yaml.YamlFile;
import io.rolecall.json.Json;
import io.rolecall.kube.client.Models;
import io.rolecall.net.Failures;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Works out the pod that the chart would make of some values, without Helm. It starts from the plain manifests, which are the chart's
 * output for its defaults, and changes what admission could object to. A test compares the result with Helm's.
 */
record ChartValues(ObjectNode values) {
    ChartValues(Optional<Path> file) {
        this(parse(resource("chart/values.yaml")));
        file.ifPresent(path -> {
            Json.merge(values, YamlFile.read(path).typedAsHelm());
            new ValuesSchema(path)
                    .check(
                            values,
                            Json.parseObject(resource("chart/values.schema.json"))
                                    .orElseThrow());
        });
    }

    boolean isController() {
        return Json.text(values, "mode").equals("controller");
    }

    PodTemplate pod() {
        try {
            return PodTemplate.of(Models.from(podAsJson(), PodTemplateSpec.class));
        } catch (KubernetesClientException e) {
            String field = Failures.find(e, JacksonException.class).stream()
                    .flatMap(cause -> cause.getPath().stream())
                    .flatMap(step -> Stream.ofNullable(step.getPropertyName()))
                    .collect(joining("."));
            throw new UsageException("the values give the pod's field " + field
                    + " a value of the wrong type; helm template shows the pod");
        }
    }

    private JsonNode podAsJson() {
        ObjectNode pod = (ObjectNode) Stream.of(resource("rolecall.yaml").split("\n---\n", -1))
                .filter(object -> object.contains("\nkind: DaemonSet\n"))
                .map(ChartValues::parse)
                .findFirst()
                .orElseThrow()
                .at("/spec/template");
        JsonNode ofMode = isController() ? values.path("controller") : values;
        ObjectNode labels = pod.withObject("/metadata/labels");
        labels.put("app.kubernetes.io/component", isController() ? "controller" : "agent");
        addAbsent(labels, values.path("podLabels"));
        addAbsent(labels, values.path("commonLabels"));
        addAbsent(pod.withObject("/metadata/annotations"), values.path("podAnnotations"));

        ObjectNode spec = pod.withObjectProperty("spec");
        Stream.of("priorityClassName", "tolerations", "affinity", "nodeSelector")
                .forEach(field -> copy(ofMode, field, spec));
        Stream.of("hostNetwork", "imagePullSecrets").forEach(field -> copy(values, field, spec));
        String account = Json.text(values.path("serviceAccount"), "name");
        spec.put(
                "serviceAccountName",
                !account.isEmpty() ? account : isController() ? "rolecall-controller" : "rolecall");
        if (!values.path("fixedUser").booleanValue(true)) {
            spec.withObjectProperty("securityContext").remove(List.of("runAsUser", "runAsGroup"));
        }
        values.path("extraVolumes").forEach(spec.withArrayProperty("volumes")::add);
        fill((ObjectNode) spec.at("/containers/0"), ofMode);
        return pod;
    }

    private void fill(ObjectNode container, JsonNode ofMode) {
        JsonNode image = values.path("image");
        String tag = image.path("tag").asString("");
        String digest = Json.text(image, "digest");
        container.put(
                "image",
                Json.text(image, "repository")
                        + (!digest.isEmpty()
                                ? "@" + digest
                                : ":"
                                        + (tag.isEmpty()
                                                ? Json.text(container, "image").replaceFirst(".*:", "")
                                                : tag)));
        container.put("imagePullPolicy", Json.text(image, "pullPolicy"));
        copy(ofMode, "resources", container);
        values.path("extraEnv").forEach(container.withArrayProperty("env")::add);
        values.path("extraVolumeMounts").forEach(container.withArrayProperty("volumeMounts")::add);
        Stream.of("readinessProbe", "livenessProbe")
                .forEach(probe -> copy(values, "port", container.withObject("/" + probe + "/httpGet")));
        if (!values.at("/livenessProbe/enabled").booleanValue(false)) {
            container.remove("livenessProbe");
        }
    }

    private static void copy(JsonNode from, String field, ObjectNode to) {
        JsonNode value = from.path(field);
        if (value.isMissingNode() || (value.isContainer() && value.isEmpty())) {
            to.remove(field);
        } else {
            to.set(field, value);
        }
    }

    private static void addAbsent(ObjectNode map, JsonNode more) {
        more.properties().forEach(entry -> map.putIfAbsent(entry.getKey(), entry.getValue()));
    }

    private static ObjectNode parse(String yaml) {
        return new YamlFile("the built-in chart", yaml.getBytes(UTF_8)).typedAsHelm();
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(ChartValues.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
