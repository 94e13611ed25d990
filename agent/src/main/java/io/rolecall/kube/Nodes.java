package io.rolecall.kube;

import io.rolecall.core.Internal;
import io.rolecall.core.Text;
import io.rolecall.support.Backoff;
import io.rolecall.support.Json;
import io.rolecall.support.JsonShape;
import io.rolecall.support.JsonSkimmer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The requests that concern Nodes. */
public record Nodes(ApiServer api) {
    static final String FIELD_MANAGER = "rolecall";

    private static final String PATH = "/api/v1/nodes";

    /** How long past its agreed end a watch may stay open before it is taken to have gone silent. */
    private static final Duration WATCH_GRACE = Duration.ofSeconds(5);

    /** The object of an event is a Node or, if the event is an error, a Status. */
    private static final JsonShape EVENT = JsonShape.of("type")
            .and(
                    "object",
                    NodeDocument.SHAPE
                            .and("code", JsonShape.WHOLE)
                            .and("message", JsonShape.WHOLE)
                            .and("details", JsonShape.of("retryAfterSeconds")));

    /** A Node if it exists, and the version from which to watch for what becomes of it. */
    public record Listing(Optional<NodeDocument> node, String resourceVersion) {}

    /** Told of each event of a watch, in order. */
    public interface Watcher {
        void changed(NodeDocument node);

        void deleted(NodeDocument node);

        /** Every event up to this version has been handed over, so a later watch may start from it. */
        default void reached(String resourceVersion) {}
    }

    public Listing find(String name) throws ApiException {
        List<NodeDocument> found = new ArrayList<>();
        ApiServer.Page page = api.page(
                PATH + "?" + named(name),
                PageSize.SMALL,
                ApiServer.Form.WHOLE,
                NodeDocument.SHAPE,
                node -> found.add(NodeDocument.of(node)));
        return new Listing(found.stream().findFirst(), page.resourceVersion());
    }

    public void forEach(Consumer<NodeDocument> action) throws ApiException {
        forEach("", action);
    }

    /** Those that match a label selector, which may be empty. It holds only one of them at a time. */
    public void forEach(String selector, Consumer<NodeDocument> action) throws ApiException {
        list(selector, PageSize.SMALL, ApiServer.Form.WHOLE, action);
    }

    /** The same in far fewer requests, for an action that takes next to no time. */
    public void forEachInLargePages(String selector, Consumer<NodeDocument> action) throws ApiException {
        listToWatch(selector, action);
    }

    /** The same for a caller that goes on to watch them. It gives the version from which to do that. */
    public String listToWatch(String selector, Consumer<NodeDocument> action) throws ApiException {
        return list(selector, PageSize.LARGE, ApiServer.Form.WHOLE, action);
    }

    /** Hands over each Node that matches a label selector with its metadata alone. */
    @Internal
    public void forEachMetadata(String selector, Consumer<NodeDocument> action) throws ApiException {
        list(selector, PageSize.LARGE, ApiServer.Form.LIST_OF_METADATA, action);
    }

    private String list(String selector, PageSize size, ApiServer.Form form, Consumer<NodeDocument> action)
            throws ApiException {
        return api.list(
                PATH, labelled(selector), size, form, NodeDocument.SHAPE, node -> action.accept(NodeDocument.of(node)));
    }

    /** Hands over the metadata of the first Nodes that match a label selector, and asks for no more than {@code atMost}. */
    public void forSome(String selector, int atMost, Consumer<NodeDocument> action) throws ApiException {
        AtomicInteger count = new AtomicInteger();
        String next = "";
        do {
            String query =
                    "?limit=" + Math.min(atMost - count.get(), PageSize.SMALL.items()) + labelled(selector) + next;
            String token = api.page(
                            PATH + query, PageSize.SMALL, ApiServer.Form.LIST_OF_METADATA, NodeDocument.SHAPE, node -> {
                                count.incrementAndGet();
                                action.accept(NodeDocument.of(node));
                            })
                    .next();
            next = token.isEmpty() ? "" : "&continue=" + ApiServer.encode(token);
        } while (count.get() < atMost && !next.isEmpty());
    }

    private static String labelled(String selector) {
        return selector.isEmpty() ? "" : "&labelSelector=" + ApiServer.encode(selector);
    }

    /** Returns when the apiserver ends the watch, which it is asked to do after {@code life}. */
    public void watch(String name, String resourceVersion, Duration life, Watcher watcher) throws ApiException {
        stream("&" + named(name), resourceVersion, life, watcher);
    }

    /** The same for every Node that matches a label selector. One that stops matching counts as deleted. */
    public void watchAll(String selector, String resourceVersion, Duration life, Watcher watcher) throws ApiException {
        stream(labelled(selector), resourceVersion, life, watcher);
    }

    private void stream(String filter, String resourceVersion, Duration life, Watcher watcher) throws ApiException {
        AtomicReference<@Nullable ApiException> error = new AtomicReference<>();
        // Bookmarks come about once a minute, which keeps a load balancer from taking the watch for idle.
        String query = "?watch=true&allowWatchBookmarks=true" + filter + "&resourceVersion="
                + ApiServer.encode(resourceVersion) + "&timeoutSeconds=" + life.toSeconds();
        api.stream(PATH + query, life.plus(WATCH_GRACE), EVENT, event -> {
            JsonNode object = event.value().path("object");
            NodeDocument node = NodeDocument.of(new JsonSkimmer.Kept(object, event.isComplete()));
            switch (Json.text(event.value(), "type")) {
                case "ADDED", "MODIFIED" -> watcher.changed(node);
                case "DELETED" -> watcher.deleted(node);
                case "ERROR" ->
                    error.set(new ApiException(
                            object.path("code").intValue(0),
                            "the watch ended: " + Text.quote(Json.text(object, "message")),
                            Backoff.retryAfter(
                                    object.at("/details/retryAfterSeconds").asString(""))));
                default -> {}
            }
            String version = Json.text(object.path("metadata"), "resourceVersion");
            if (!version.isEmpty()) {
                watcher.reached(version);
            }
        });
        ApiException failure = error.get();
        if (failure != null) {
            throw failure;
        }
    }

    public Outcome apply(NodePatch patch) throws ApiException {
        return send(patch, "", ApiServer.Form.WHOLE);
    }

    /** Asks whether admission would accept the patch, and stores nothing. */
    public Outcome dryRun(NodePatch patch) throws ApiException {
        return send(patch, "&dryRun=All", ApiServer.Form.WHOLE);
    }

    /** Sets an annotation, or removes it if the value is null. The Node in the outcome has its metadata alone. */
    @Internal
    public Outcome annotate(String name, String annotation, @Nullable String value) throws ApiException {
        return send(NodePatch.annotating(name, annotation, value), "", ApiServer.Form.METADATA);
    }

    private Outcome send(NodePatch patch, String options, ApiServer.Form form) throws ApiException {
        try {
            NodeDocument node = NodeDocument.of(api.send(
                    "PATCH",
                    PATH + "/" + patch.nodeName() + "?fieldManager=" + FIELD_MANAGER + options,
                    patch.contentType(),
                    patch.json(),
                    form,
                    NodeDocument.SHAPE));
            if (!node.name().equals(patch.nodeName())) {
                throw new ApiException("the apiserver answered a patch with something other than the Node");
            }
            return new Outcome.Applied(node);
        } catch (ApiException e) {
            // A webhook chooses its own status, and etcd's refusal comes as a server's error.
            if (DenialCause.WEBHOOK.showsIn(e.reason()) || DenialCause.NODE_TOO_LARGE.showsIn(e.reason())) {
                return new Outcome.Denied(e.reason());
            }
            return switch (e.status()) {
                case 409 -> new Outcome.Conflict();
                case 404 -> new Outcome.Gone();
                case 422 ->
                    DenialCause.of(e.reason()) == DenialCause.OUTDATED
                            ? new Outcome.Conflict()
                            : new Outcome.Denied(e.reason());
                case 400, 403, 413 -> new Outcome.Denied(e.reason());
                default -> throw e;
            };
        }
    }

    private static String named(String name) {
        return "fieldSelector=" + ApiServer.encode("metadata.name=" + name);
    }
}
