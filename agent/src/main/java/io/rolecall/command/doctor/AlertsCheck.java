package io.rolecall.command.doctor;

import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Whether any Prometheus would load the alerts and scrape the pods. Each takes only the objects that its selectors match. */
record AlertsCheck(Inspector inspector, Setup setup) {
    /** One of the chart's objects for the Prometheus Operator. */
    private enum Kind {
        ALERTS("PrometheusRule", "prometheusrules", "alerts", "rule", "load the alerts"),
        MONITOR("PodMonitor", "podmonitors", "podMonitor", "podMonitor", "scrape the pods");

        final String kind;
        final String plural;

        /** Its section in the chart's values. */
        final String value;

        /** How the names of a Prometheus's selectors for it start. */
        final String selectors;

        final String job;

        Kind(String kind, String plural, String value, String selectors, String job) {
            this.kind = kind;
            this.plural = plural;
            this.value = value;
            this.selectors = selectors;
            this.job = job;
        }
    }

    List<Check.Finding> run() throws ApiException {
        List<Check.Finding> findings = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            Optional<Map<String, String>> labels = labelsOf(kind);
            if (labels.isPresent()) {
                findings.addAll(judge(kind, labels.get()));
            } else if (kind == Kind.ALERTS && setup.installed().isPresent()) {
                findings.addAll(
                        Check.warn(
                                "the alerts are not installed, so nobody is told of a held change or a node that stays gated; set alerts.enabled and podMonitor.enabled"));
            }
        }
        return findings;
    }

    /** Empty if the installation has no such object. */
    private Optional<Map<String, String>> labelsOf(Kind kind) throws ApiException {
        if (setup.installed().isPresent()) {
            return inspector.monitoring(kind.kind, kind.plural, Optional.of(setup.namespace())).stream()
                    .map(object -> Json.strings(object.at("/metadata/labels")))
                    .filter(labels -> "rolecall".equals(labels.get("app.kubernetes.io/name")))
                    .findFirst();
        }
        Map<String, String> labels = new HashMap<>();
        Stream.of("/commonLabels", "/" + kind.value + "/labels")
                .flatMap(pointer -> setup.values().at(pointer).propertyStream())
                .forEach(label -> labels.put(label.getKey(), label.getValue().asString("")));
        labels.put("app.kubernetes.io/name", "rolecall");
        return setup.isOn("/" + kind.value + "/enabled") ? Optional.of(labels) : Optional.empty();
    }

    private List<Check.Finding> judge(Kind kind, Map<String, String> labels) throws ApiException {
        List<JsonNode> servers = new ArrayList<>(inspector.monitoring("Prometheus", "prometheuses", Optional.empty()));
        if (kind == Kind.ALERTS) {
            // On OpenShift it is a ThanosRuler that loads a project's alerts.
            servers.addAll(inspector.monitoring("ThanosRuler", "thanosrulers", Optional.empty()));
        }
        Map<String, String> ofNamespace = inspector.labelsOfNamespace(setup.namespace());
        List<JsonNode> watching = servers.stream()
                .filter(server -> {
                    JsonNode namespaces = server.at("/spec/" + kind.selectors + "NamespaceSelector");
                    return namespaces.isObject()
                            ? matches(namespaces, ofNamespace)
                            : Json.text(server.path("metadata"), "namespace").equals(setup.namespace());
                })
                .toList();
        Function<JsonNode, JsonNode> selector = server -> server.at("/spec/" + kind.selectors + "Selector");
        Optional<JsonNode> taker = watching.stream()
                .filter(server -> matches(selector.apply(server), labels))
                .findFirst();
        if (taker.isPresent()) {
            return Check.pass(describe(taker.get()) + " would " + kind.job);
        }
        String why = watching.stream()
                .filter(server -> selector.apply(server).isObject())
                .findFirst()
                .map(server -> describe(server) + " takes only those that match " + selector.apply(server)
                        + "; give such labels in " + kind.value + ".labels")
                .orElse(
                        servers.isEmpty()
                                ? "there is none; make one, unless another program reads a " + kind.kind
                                : "none looks for a " + kind.kind + " in " + setup.namespace() + "; widen its "
                                        + kind.selectors + "NamespaceSelector and " + kind.selectors + "Selector");
        return Check.warn("no Prometheus would " + kind.job + ": " + why);
    }

    private static String describe(JsonNode server) {
        return "the " + Json.text(server, "kind") + " " + Json.text(server.path("metadata"), "namespace") + "/"
                + Json.text(server.path("metadata"), "name");
    }

    /** A selector that is left out matches nothing, and an empty one everything. */
    private static boolean matches(JsonNode selector, Map<String, String> labels) {
        return selector.isObject()
                && labels.entrySet()
                        .containsAll(Json.strings(selector.path("matchLabels")).entrySet())
                && selector.path("matchExpressions").valueStream().allMatch(expression -> {
                    String value = labels.get(Json.text(expression, "key"));
                    boolean isListed = expression
                            .path("values")
                            .valueStream()
                            .anyMatch(listed -> listed.asString("").equals(value));
                    return switch (Json.text(expression, "operator")) {
                        case "In" -> isListed;
                        case "NotIn" -> !isListed;
                        case "Exists" -> value != null;
                        default -> value == null;
                    };
                });
    }
}
