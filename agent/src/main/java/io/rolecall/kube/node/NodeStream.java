package io.rolecall.kube.node;

import io.fabric8.kubernetes.client.utils.URLUtils;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiRequest;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.Page;
import io.rolecall.kube.client.PageSize;
import io.rolecall.time.Backoff;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/**
 * Reads Nodes from the apiserver's answers as they arrive, in bounded memory.
 *
 * <p>This is why Nodes do not go through fabric8's model and informer. Those hold a whole page of whole Nodes, and a kubelet can fill its
 * Node until it takes a hundred times its own size in memory. Here only what a plan needs is built, and the rest is skipped unread.
 */
record NodeStream(ApiServer api) {
    private static final JsonShape LIST_METADATA = JsonShape.of("resourceVersion", "continue");

    /** The object of an event is a Node or, if the event is an error, a Status. */
    private static final JsonShape EVENT = JsonShape.of("type")
            .and(
                    "object",
                    NodeDocument.SHAPE
                            .and("code", JsonShape.WHOLE)
                            .and("message", JsonShape.WHOLE)
                            .and("details", JsonShape.of("retryAfterSeconds")));

    /** What an answer is to hold. Metadata alone spares both sides a Node's large status. */
    enum Form {
        WHOLE("", ""),
        METADATA(";as=PartialObjectMetadata;g=meta.k8s.io;v=v1", ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1");

        private final String ofOne;
        private final String ofList;

        Form(String ofOne, String ofList) {
            this.ofOne = ApiRequest.JSON + ofOne;
            this.ofList = ApiRequest.JSON + ofList;
        }
    }

    /** Hands over each Node of one page. */
    Page page(Map<String, String> query, PageSize size, Form form, Consumer<NodeDocument> action) throws ApiException {
        return api.stream(ApiRequest.list(uri("", query), form.ofList, size), body -> {
            try (JsonSkimmer answer = new JsonSkimmer(body)) {
                JsonNode metadata = Json.object();
                boolean isList = false;
                answer.firstObject();
                for (String field = answer.nextField(); field != null; field = answer.nextField()) {
                    isList |= field.equals("items");
                    if (field.equals("items") && answer.isAtList()) {
                        while (answer.nextObject()) {
                            action.accept(NodeDocument.of(answer.read(NodeDocument.SHAPE)));
                        }
                    } else if (field.equals("metadata")) {
                        metadata = answer.read(LIST_METADATA).value();
                    } else {
                        answer.skip();
                    }
                }
                answer.end();
                if (!isList) {
                    throw Page.notAList();
                }
                return new Page(Json.text(metadata, "resourceVersion"), Json.text(metadata, "continue"));
            }
        });
    }

    /** Returns when the apiserver ends the watch, and throws if it ends with an error. */
    void watch(Map<String, String> query, Duration limit, Nodes.Watcher watcher) throws ApiException {
        Optional<ApiException> error = api.stream(ApiRequest.watch(uri("", query), limit), body -> {
            Optional<ApiException> last = Optional.empty();
            try (JsonSkimmer events = new JsonSkimmer(body)) {
                while (events.nextObject()) {
                    Optional<ApiException> earlier = last;
                    last = deliver(events.read(EVENT), watcher).or(() -> earlier);
                }
            }
            return last;
        });
        if (error.isPresent()) {
            throw error.get();
        }
    }

    /** Gives the error, if the event is one. */
    private static Optional<ApiException> deliver(JsonSkimmer.Kept event, Nodes.Watcher watcher) {
        JsonNode object = event.value().path("object");
        NodeDocument node = NodeDocument.of(new JsonSkimmer.Kept(object, event.isComplete()));
        switch (Json.text(event.value(), "type")) {
            case "ADDED", "MODIFIED" -> watcher.changed(node);
            case "DELETED" -> watcher.deleted(node);
            case "ERROR" -> {
                return Optional.of(new ApiException(
                        object.path("code").intValue(0),
                        "the watch ended: " + Text.quote(Json.text(object, "message")),
                        Backoff.retryAfter(
                                object.at("/details/retryAfterSeconds").asString(""))));
            }
            default -> {}
        }
        if (!node.resourceVersion().isEmpty()) {
            watcher.reached(node.resourceVersion());
        }
        return Optional.empty();
    }

    /** Gives the Node as the patch has left it. */
    NodeDocument patch(NodePatch patch, Map<String, String> query, Form form) throws ApiException {
        ApiRequest request =
                ApiRequest.patch(uri("/" + patch.nodeName(), query), form.ofOne, patch.contentType(), patch.json());
        NodeDocument node = api.stream(request, body -> {
            try (JsonSkimmer answer = new JsonSkimmer(body)) {
                answer.firstObject();
                JsonSkimmer.Kept kept = answer.read(NodeDocument.SHAPE);
                answer.end();
                return NodeDocument.of(kept);
            }
        });
        if (!node.name().equals(patch.nodeName())) {
            throw new ApiException("the apiserver answered a patch with something other than the Node");
        }
        return node;
    }

    /** A parameter whose value is empty is left out. */
    private URI uri(String name, Map<String, String> query) {
        URLUtils.URLBuilder url = new URLUtils.URLBuilder(api.address() + "/api/v1/nodes" + name);
        new TreeMap<>(query).forEach((parameter, value) -> {
            if (!value.isEmpty()) {
                url.addQueryParameter(parameter, value);
            }
        });
        return URI.create(url.toString());
    }
}
