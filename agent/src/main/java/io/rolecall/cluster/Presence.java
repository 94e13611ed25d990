package io.rolecall.cluster;

/** Whether an agent or the controller is at work for a Node. */
public enum Presence {
    AT_WORK,
    ABSENT,
    /** No agent's pod can be seen anywhere, or no kubelet has reported on this Node's. */
    UNKNOWN;

    static Presence of(boolean isAtWork) {
        return isAtWork ? AT_WORK : ABSENT;
    }
}
