package io.rolecall.kube.client;

import java.util.List;
import java.util.stream.Stream;

/**
 * Why the apiserver refused a write. RBAC, a policy and a webhook can all answer with the same status and reason, so the apiserver's
 * message is the only evidence. This is the one place that reads it.
 */
public enum DenialCause {
    RBAC("cannot patch resource", "cannot create resource"),
    /** The caller may not act as someone else. */
    IMPERSONATION("cannot impersonate resource"),
    ANNOTATIONS_FULL("metadata.annotations: Too long"),
    /** The Node has reached the size that etcd stores at most. */
    NODE_TOO_LARGE("etcdserver: request is too large", "trying to send message larger than max"),

    POLICY_TOO_COSTLY("cost limit", "cost budget"),
    /** The chart's policy: the token is not that of a pod on this Node. */
    ANOTHER_NODE("denied request: the agent may change only the Node"),
    /** The chart's policy: the patch changes an annotation or a field that is none of Rolecall's. */
    OUT_OF_BOUNDS(
            "denied request: the agent may change only the annotations",
            "denied request: the agent may change nothing in the"),
    /** The chart's policy, for any other reason. */
    NOT_PERMITTED("denied request: the agent may "),
    /** The chart's policy for kubelets. */
    KUBELET_POLICY("denied request: a kubelet may not"),
    WEBHOOK("denied the request"),
    NO_SERVICE_ACCOUNT("error looking up service account"),
    POD_SECURITY("violates PodSecurity"),
    QUOTA_USED_UP("exceeded quota"),
    /** The cluster admits a priority class only in a namespace that has a quota for it, as GKE does. */
    NO_QUOTA_FOR_CLASS("insufficient quota to match these scopes"),
    /** A JSON patch no longer fits the Node: one of its tests has failed, or someone else has added its taint. */
    OUTDATED(
            "the server rejected our request due to an error in our request",
            "taints must be unique by key and effect"),

    OTHER;

    @SuppressWarnings("ImmutableEnumChecker") // Always an unmodifiable list.
    private final List<String> phrases;

    DenialCause(String... phrases) {
        this.phrases = List.of(phrases);
    }

    public static DenialCause of(String message) {
        return Stream.of(values())
                .filter(cause -> cause.showsIn(message))
                .findFirst()
                .orElse(OTHER);
    }

    public boolean showsIn(String message) {
        return phrases.stream().anyMatch(message::contains);
    }

    public boolean isOwnPolicy() {
        return this == ANOTHER_NODE || this == OUT_OF_BOUNDS || this == NOT_PERMITTED;
    }
}
