package io.rolecall.daemon.reconcile;

import java.time.Duration;

/** Rolecall in either mode, with its cluster and its cloud, in virtual time. */
public interface SimulatedCluster {
    String RULES = """
            permit: {taints: [db, gpu], effects: [NoSchedule, NoExecute]}
            rules:
              - {name: role, roles: [$(tags.role)]}
              - {name: db, when: {roles: db}, taints: ["db=true:NoExecute"]}
              - {name: gpu, when: {roles: gpu}, taints: ["gpu=true:NoSchedule"]}
            """;

    InMemoryNodes apiserver();

    void join(String name, String role);

    /** Rolecall sees the edit when it next reads the tags. Null stands for an absent tag. */
    void editTag(String name, String role);

    /** Restarts whatever serves this Node: its agent, or the leader. */
    void restart(String name);

    void setCloudDown(boolean down);

    void setApiserverDown(boolean down);

    void runFor(Duration duration);
}
