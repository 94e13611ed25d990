package io.rolecall.kube.node;

import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.DenialCause;
import io.rolecall.kube.client.Page;
import io.rolecall.kube.client.PageSize;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The requests that concern Nodes. A selector is a label selector, and an empty one takes every Node. */
public final class Nodes {
    /** How long past its agreed end a watch may stay open before it is taken to have gone silent. */
    private static final Duration WATCH_GRACE = Duration.ofSeconds(5);

    /** A Node if it exists, and the version from which to watch for what becomes of it. */
    public record Listing(Optional<NodeDocument> node, String resourceVersion) {}

    /** Told of each event of a watch, in order. */
    public interface Watcher {
        void changed(NodeDocument node);

        void deleted(NodeDocument node);

        /** Every event up to this version has been handed over, so a later watch may start from it. */
        default void reached(String resourceVersion) {}
    }

    private final NodeStream stream;

    public Nodes(ApiServer api) {
        stream = new NodeStream(api);
    }

    public Listing find(String name) throws ApiException {
        List<NodeDocument> found = new ArrayList<>();
        Page page =
                stream.page(Map.of("fieldSelector", named(name)), PageSize.SMALL, NodeStream.Form.WHOLE, found::add);
        return new Listing(found.stream().findFirst(), page.resourceVersion());
    }

    /** Hands over the Nodes one at a time, and gives the version from which to watch them. */
    public String forEach(String selector, PageSize size, Consumer<NodeDocument> action) throws ApiException {
        return Page.readAll(
                token -> stream.page(query(selector, size.items(), token), size, NodeStream.Form.WHOLE, action));
    }

    /** Hands over each Node with its metadata alone. */
    public void forEachMetadata(String selector, Consumer<NodeDocument> action) throws ApiException {
        Page.readAll(token -> stream.page(
                query(selector, PageSize.LARGE.items(), token), PageSize.LARGE, NodeStream.Form.METADATA, action));
    }

    /** Hands over the metadata of the first Nodes, and asks for no more than {@code atMost}. */
    public void forSome(String selector, int atMost, Consumer<NodeDocument> action) throws ApiException {
        AtomicInteger count = new AtomicInteger();
        String token = "";
        do {
            int limit = Math.min(atMost - count.get(), PageSize.SMALL.items());
            token = stream.page(
                            query(selector, limit, token),
                            PageSize.SMALL,
                            NodeStream.Form.METADATA,
                            action.andThen(_ -> count.incrementAndGet()))
                    .next();
        } while (count.get() < atMost && !token.isEmpty());
    }

    private static Map<String, String> query(String selector, int limit, String token) {
        return Map.of("labelSelector", selector, "limit", String.valueOf(limit), "continue", token);
    }

    /** Watches one Node until the apiserver ends the watch, which it is asked to do after {@code life}. */
    public void watch(String name, String resourceVersion, Duration life, Watcher watcher) throws ApiException {
        watch("fieldSelector", named(name), resourceVersion, life, watcher);
    }

    /** Watches every Node that matches the selector. One that stops matching counts as deleted. */
    public void watchAll(String selector, String resourceVersion, Duration life, Watcher watcher) throws ApiException {
        watch("labelSelector", selector, resourceVersion, life, watcher);
    }

    private void watch(String kindOfSelector, String selector, String resourceVersion, Duration life, Watcher watcher)
            throws ApiException {
        // Bookmarks come about once a minute, which keeps a load balancer from taking the watch for idle.
        Map<String, String> query = Map.of(
                "watch",
                "true",
                "allowWatchBookmarks",
                "true",
                kindOfSelector,
                selector,
                "resourceVersion",
                resourceVersion,
                "timeoutSeconds",
                String.valueOf(life.toSeconds()));
        stream.watch(query, life.plus(WATCH_GRACE), watcher);
    }

    public Outcome apply(NodePatch patch) throws ApiException {
        return send(patch, false, NodeStream.Form.WHOLE);
    }

    /** Asks whether admission would accept the patch, and stores nothing. */
    public Outcome dryRun(NodePatch patch) throws ApiException {
        return send(patch, true, NodeStream.Form.WHOLE);
    }

    /** Sets an annotation, or removes it if the value is null. The Node in the outcome has its metadata alone. */
    public Outcome annotate(String name, String annotation, @Nullable String value) throws ApiException {
        return send(NodePatch.annotating(name, annotation, value), false, NodeStream.Form.METADATA);
    }

    private Outcome send(NodePatch patch, boolean dryRun, NodeStream.Form form) throws ApiException {
        try {
            return new Outcome.Applied(stream.patch(
                    patch, Map.of("fieldManager", ApiServer.FIELD_MANAGER, "dryRun", dryRun ? "All" : ""), form));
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
        return "metadata.name=" + name;
    }
}
