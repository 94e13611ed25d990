package io.rolecall.core.pools;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Platform;
import io.rolecall.core.rules.Variable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where the tools that make clusters write the name of a node's pool. */
public final class PoolMarkers {
    /** GKE keeps a node's labels in this attribute, which a kubelet cannot change and the node can read with no rights. */
    public static final Variable GKE_LABELS = new Variable(Variable.Scope.TAGS, "kube-labels");

    /** In lower case. The tags of most tools, and most home-made ones, are told by {@link #USUAL_NAME} alone. */
    private static final Set<String> TAGS = Set.of(
            "karpenter.sh/provisioner-name",
            "eks:kubernetes-node-pool-name",
            "aks-managed-poolname",
            "goog-k8s-node-pool-name",
            "k8s-io-instance-group",
            "kops.k8s.io_instancegroup",
            "karpenter.sh_nodepool");

    private static final List<String> LABELS = List.of(
            "eks.amazonaws.com/nodegroup",
            "alpha.eksctl.io/nodegroup-name",
            "karpenter.sh/nodepool",
            "karpenter.sh/provisioner-name",
            "kops.k8s.io/instancegroup",
            "kubernetes.azure.com/agentpool",
            "cloud.google.com/gke-nodepool",
            "rke.cattle.io/rke-machine-pool-name");

    /** Such as {@code pool}, {@code poolName}, {@code eks:nodegroup-name} and {@code karpenter.sh/nodepool}. */
    private static final Pattern USUAL_NAME = Pattern.compile(
            "(?is)(.*[:/])?((node|agent|worker|machine)?[-_]?pool|(node|instance|worker)[-_]?group)([-_]?name)?");

    private PoolMarkers() {}

    public static boolean namesPool(Variable variable) {
        return USUAL_NAME.matcher(variable.name()).matches()
                || (variable.scope() == Variable.Scope.TAGS
                        ? TAGS.contains(Text.lowerAscii(variable.name())) || variable.equals(GKE_LABELS)
                        : LABELS.contains(variable.name()));
    }

    /** The pool that a Node's labels put it in. */
    public static Optional<String> byLabel(NodeState node) {
        return Stream.concat(LABELS.stream(), Stream.of("agentpool", "nodepool", "pool"))
                .map(name -> node.get(new Key.Label(name)))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** The pool that a machine's tags put it in. */
    public static Optional<String> byTag(Facts facts) {
        return facts.tags().known().stream()
                .flatMap(tags -> tags.byName().entrySet().stream())
                .filter(tag -> !tag.getKey().equals(GKE_LABELS.name())
                        && namesPool(new Variable(Variable.Scope.TAGS, tag.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** The name of this Node's pool, less its zone and whatever was generated. */
    public static String steadyName(String pool, NodeState node) {
        return pool.replaceFirst("(?s)^(.+?)" + PoolNames.endingOf(Platform.AKS.shows(node), Set.of(pool)) + "$", "$1");
    }
}
