package io.rolecall.kube.node;

import io.rolecall.kube.client.DenialCause;

/** The apiserver's verdict on a patch. */
public sealed interface Outcome {

    /** Accepted. A mutating webhook may still have altered it, so the Node is given as it now is. */
    record Applied(NodeDocument node) implements Outcome {}

    /** The Node has changed since it was read. */
    record Conflict() implements Outcome {}

    record Gone() implements Outcome {}

    /** Refused by RBAC, a policy, a webhook or validation. */
    record Denied(String message) implements Outcome {
        public DenialCause cause() {
            return DenialCause.of(message);
        }
    }
}
