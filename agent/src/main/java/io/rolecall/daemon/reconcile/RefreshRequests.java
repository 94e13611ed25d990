package io.rolecall.daemon.reconcile;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.kube.node.NodeDocument;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notices when an operator asks for a machine to be read again, which they do by changing an annotation of its Node. */
public final class RefreshRequests {
    public static final String ANNOTATION = "rolecall.io/refresh";

    private final Map<String, String> lastSeen = new ConcurrentHashMap<>();

    /** The value that a Node has when it is first seen asks for nothing, since its machine is about to be read anyway. */
    public boolean isNewlyAsked(NodeDocument node) {
        String value = requireNonNullElse(node.annotation(ANNOTATION), "");
        String earlier = lastSeen.put(node.name(), value);
        return earlier != null && !value.isEmpty() && !value.equals(earlier);
    }

    public void forget(String name) {
        lastSeen.remove(name);
    }
}
