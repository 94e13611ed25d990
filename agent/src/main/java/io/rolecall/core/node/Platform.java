package io.rolecall.core.node;

import java.util.List;
import java.util.stream.Stream;

/** A platform that needs allowing for, as its Nodes show it. */
public enum Platform {
    EKS("eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name"),
    EKS_AUTO_MODE("eks.amazonaws.com/compute-type=auto"),
    KARPENTER("karpenter.sh/nodepool"),
    AKS("kubernetes.azure.com/cluster", "kubernetes.azure.com/agentpool"),
    GKE("cloud.google.com/gke-nodepool"),

    /** Pods that are off the host's network get a reduced metadata server. */
    GKE_WORKLOAD_IDENTITY("iam.gke.io/gke-metadata-server-enabled=true"),
    K3S_OR_RKE2(
            "k3s.io/node-args",
            "rke2.io/node-args",
            "node.kubernetes.io/instance-type=k3s",
            "node.kubernetes.io/instance-type=rke2"),
    OPENSHIFT("machineconfiguration.openshift.io/currentConfig", "node.openshift.io/os_id");

    /** Each is the name of a label or an annotation, with its value if only one counts. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> signs;

    Platform(String... signs) {
        this.signs = List.of(signs);
    }

    public boolean shows(NodeState node) {
        return signs.stream()
                .map(sign -> sign.split("=", 2))
                .anyMatch(sign -> Stream.of(new Key.Label(sign[0]), new Key.Annotation(sign[0]))
                        .map(node::get)
                        .anyMatch(value -> value != null && (sign.length == 1 || value.equals(sign[1]))));
    }

    /** These two NodePools cannot be edited, so Karpenter cannot be told to expect the gate there. */
    public static boolean isInBuiltInPoolOfAutoMode(NodeState node) {
        return EKS_AUTO_MODE.shows(node)
                && Stream.of("general-purpose", "system")
                        .anyMatch(pool -> pool.equals(node.get(new Key.Label("karpenter.sh/nodepool"))));
    }
}
