package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Waiting;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.node.EventReason;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** How the reconciler reads and patches Nodes. A method that can fail makes a request. */
public interface NodeStore {
    /** The latest copy that has been seen, which includes the reply to the last patch. */
    Optional<NodeDocument> current(String name);

    /** Reads the Node from the apiserver, since the copy is known or suspected to be out of date. */
    void refresh(String name) throws ApiException;

    Outcome apply(NodePatch patch) throws ApiException;

    /** Asks whether admission would accept the patch, and stores nothing. */
    Outcome dryRun(NodePatch patch) throws ApiException;

    /** Hands over the metadata of the cluster's first Nodes that match a label selector, as they are now. */
    void forSome(String selector, int atMost, Consumer<NodeDocument> action) throws ApiException;

    /** Hands over the first Nodes that have the label {@code rolecall.io/waiting}. */
    default void forSomeWaiting(int atMost, Consumer<NodeDocument> action) throws ApiException {
        forSome(Waiting.LABEL.name(), atMost, action);
    }

    /** Has an Event sent about the Node. Those of a whole fleet are summed up. It never waits. */
    void sendEvent(NodeDocument node, EventReason reason, String message);

    /** Has a Normal Event sent about a write, which left the Node as it is given. It never waits. */
    void sendChangeEvent(NodeDocument node, List<Change> changes);
}
