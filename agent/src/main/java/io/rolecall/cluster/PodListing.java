package io.rolecall.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Rolecall's pods, as far as the caller may list them.
 *
 * @param coversCluster whether the caller may list pods in every namespace
 * @param hiddenNamespaces the installations' namespaces in which it may not even do that
 * @param loggedVersions the versions that the pods' logs have shown, by the id of the image
 */
public record PodListing(
        List<RolecallPod> pods,
        boolean coversCluster,
        Set<String> hiddenNamespaces,
        Map<String, String> loggedVersions) {
    /** Empty if the caller may not list them. */
    public Optional<List<RolecallPod>> of(Installation installation) {
        return hiddenNamespaces.contains(installation.namespace())
                ? Optional.empty()
                : Optional.of(
                        pods.stream().filter(pod -> pod.belongsTo(installation)).toList());
    }

    public PodVersions versions(Installation installation) {
        return new PodVersions(installation, of(installation).orElse(List.of()), loggedVersions);
    }

    PodListing withLoggedVersions(Map<String, String> versions) {
        return new PodListing(pods, coversCluster, hiddenNamespaces, versions);
    }
}
