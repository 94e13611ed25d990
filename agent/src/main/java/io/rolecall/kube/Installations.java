package io.rolecall.kube;

import io.rolecall.core.Internal;
import io.rolecall.core.scheduling.Workload;
import io.rolecall.support.Json;
import io.rolecall.support.JsonShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Finds the installations of Rolecall that a cluster runs. */
public record Installations(ApiServer api) {
    static final String SELECTOR = "app.kubernetes.io/name=rolecall";

    private static final JsonShape SHAPE = JsonShape.of("metadata", JsonShape.of("name", "namespace"))
            .and("spec", JsonShape.of("template"))
            .and("status", JsonShape.of("readyReplicas"));

    /**
     * One installation.
     *
     * @param rules the text of its rules file; empty if its pods get that in some other way than the chart's
     * @param selector the labels of the Nodes that a controller serves; empty if it serves them all
     * @param placement where its pods may run
     */
    public record Installation(
            String namespace,
            String instance,
            String rules,
            boolean dryRun,
            boolean isController,
            String selector,
            int readyReplicas,
            Workload placement) {}

    /** Those that have this name, or all if none is given. */
    @Internal
    public static List<Installation> named(List<Installation> all, Optional<String> name) {
        return all.stream()
                .filter(each -> name.map(each.instance()::equals).orElse(true))
                .toList();
    }

    /** Those in all namespaces, or none if the caller may not list them. */
    @Internal
    public List<Installation> visible() throws ApiException {
        try {
            return find(Optional.empty());
        } catch (ApiException e) {
            if (e.status() != 403) {
                throw e;
            }
            return List.of();
        }
    }

    /** Those in one namespace, or in all. */
    public List<Installation> find(Optional<String> namespace) throws ApiException {
        List<Installation> found = new ArrayList<>();
        for (String kind : List.of("daemonsets", "deployments")) {
            try {
                api.list(
                        "/apis/apps/v1"
                                + namespace.map(name -> "/namespaces/" + name).orElse("") + "/" + kind,
                        "&labelSelector=" + ApiServer.encode(SELECTOR),
                        SHAPE,
                        item -> found.add(installation(item, kind.equals("deployments"))));
            } catch (ApiException e) {
                // Whoever uses the agents alone need not be allowed to see Deployments.
                if (e.status() != 403 || found.isEmpty()) {
                    throw e;
                }
            }
        }
        return found;
    }

    private static Installation installation(JsonNode workload, boolean isController) {
        PodSettings pods =
                new PodSettings(workload.at("/spec/template"), Json.text(workload.path("metadata"), "namespace"));
        return new Installation(
                pods.namespace(),
                pods.installation(),
                pods.rules(),
                pods.isDryRun(),
                isController,
                pods.selector(),
                workload.at("/status/readyReplicas").intValue(0),
                Pods.workload(workload.path("metadata"), workload.at("/spec/template/spec")));
    }
}
