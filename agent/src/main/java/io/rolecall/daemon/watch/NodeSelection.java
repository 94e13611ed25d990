package io.rolecall.daemon.watch;

import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.PageSize;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodeTrimmer;
import io.rolecall.kube.node.Nodes;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which Nodes a process lists and watches, and how much it keeps of each. */
public sealed interface NodeSelection {

    /** For the log, such as {@code the Nodes}. */
    String describe();

    /** Hands over each Node, and gives the version from which to watch them. */
    String list(Nodes nodes, Consumer<NodeDocument> action) throws ApiException;

    void watch(Nodes nodes, String version, Duration life, Nodes.Watcher watcher) throws ApiException;

    /** The copy to keep of a Node, given the one that is kept now. */
    NodeDocument keep(NodeDocument seen, @Nullable NodeDocument earlier);

    /** One Node, kept whole. */
    record Named(String name) implements NodeSelection {
        @Override
        public String describe() {
            return "Node " + name;
        }

        @Override
        public String list(Nodes nodes, Consumer<NodeDocument> action) throws ApiException {
            Nodes.Listing listing = nodes.find(name);
            listing.node().ifPresent(action);
            return listing.resourceVersion();
        }

        @Override
        public void watch(Nodes nodes, String version, Duration life, Nodes.Watcher watcher) throws ApiException {
            nodes.watch(name, version, life, watcher);
        }

        @Override
        public NodeDocument keep(NodeDocument seen, @Nullable NodeDocument earlier) {
            return seen.following(earlier);
        }
    }

    /** Every Node that a label selector matches, each cut down to what a plan depends on. */
    record Labelled(String selector, NodeTrimmer trimmer) implements NodeSelection {
        @Override
        public String describe() {
            return "the Nodes";
        }

        @Override
        public String list(Nodes nodes, Consumer<NodeDocument> action) throws ApiException {
            return nodes.forEach(selector, PageSize.LARGE, action);
        }

        @Override
        public void watch(Nodes nodes, String version, Duration life, Nodes.Watcher watcher) throws ApiException {
            nodes.watchAll(selector, version, life, watcher);
        }

        @Override
        public NodeDocument keep(NodeDocument seen, @Nullable NodeDocument earlier) {
            return trimmer.trim(seen, earlier);
        }
    }
}
