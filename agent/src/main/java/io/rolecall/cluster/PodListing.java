package io.rolecall.cluster;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Rolecall's pods, as far as the caller may list them.
 *
 * @param coversCluster whether the caller may list pods in every namespace
 * @param hiddenNamespaces the installations' namespaces in which it may not even do that
 */
public record PodListing(List<RolecallPod> pods, boolean coversCluster, Set<String> hiddenNamespaces) {
    /** Empty if the caller may not list them. */
    public Optional<List<RolecallPod>> of(Installation installation) {
        return hiddenNamespaces.contains(installation.namespace())
                ? Optional.empty()
                : Optional.of(
                        pods.stream().filter(pod -> pod.belongsTo(installation)).toList());
    }
}
