package io.rolecall.kube.node;

/** What an Event of Rolecall's is about. */
public enum EventReason {
    CHANGED("Normal", "RolecallChanged"),
    APPROVED("Normal", "RolecallApproved"),
    HELD("Warning", "RolecallHeld"),
    PROBLEM("Warning", "RolecallProblem");

    final String type;
    final String id;

    EventReason(String type, String id) {
        this.type = type;
        this.id = id;
    }
}
