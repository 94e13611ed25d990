package io.rolecall.core.node;

import static java.util.stream.Collectors.toSet;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The kinds of node on which the chart runs no agent, each told by a label that such a node registers with. */
public enum UnsupportedNodeKind {
    WINDOWS("Windows", "kubernetes.io/os", "windows"),
    FARGATE("Fargate", "eks.amazonaws.com/compute-type", "fargate"),
    HYBRID("EKS hybrid", "eks.amazonaws.com/compute-type", "hybrid"),
    VIRTUAL("virtual", "type", "virtual-kubelet"),
    HYPERPOD("SageMaker HyperPod", "sagemaker.amazonaws.com/compute-type", "hyperpod"),
    AUTOPILOT("GKE Autopilot", "cloud.google.com/autopilot-managed-node", "true"),
    OUTSIDE_AZURE("non-Azure", "kubernetes.azure.com/managed", "false"),
    OUTSIDE_GKE("non-GKE", "cloud.google.com/gke-unmanaged-node", "true");

    private final String word;
    private final String label;
    private final String value;

    UnsupportedNodeKind(String word, String label, String value) {
        this.word = word;
        this.label = label;
        this.value = value;
    }

    public static Optional<UnsupportedNodeKind> of(NodeState node) {
        return Stream.of(values())
                .filter(kind -> kind.value.equals(node.get(new Key.Label(kind.label))))
                .findFirst();
    }

    /** Such as {@code a Windows node}. */
    public String describe() {
        return (this == HYBRID ? "an " : "a ") + word + " node";
    }

    /** Whether it is a machine of its own, on which Rolecall's other pods can run. */
    public boolean isRealMachine() {
        return this != FARGATE && this != VIRTUAL && this != AUTOPILOT;
    }

    /** The names of the labels by which these kinds are told. */
    public static Set<String> labels() {
        return Stream.of(values()).map(kind -> kind.label).collect(toSet());
    }

    public Map.Entry<String, String> label() {
        return Map.entry(label, value);
    }
}
