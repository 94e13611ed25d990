package io.rolecall.fleet;

import io.rolecall.core.Internal;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.Installations.Installation;
import io.rolecall.kube.OwnPods;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Which Nodes are still served with earlier rules than the installed ones, as they are for a while after an upgrade or a rollback.
 *
 * @param everywhere whether that is so of every Node, as it is when a controller with no selector has such a pod
 * @param nodes the names of those Nodes otherwise
 */
@Internal
public record Rollout(boolean everywhere, Set<String> nodes) {
    /** An installation whose pods the caller may not list is left out, and {@code notices} is told so. */
    public static Rollout read(ApiServer cluster, List<Installation> installed, Consumer<String> notices)
            throws ApiException {
        boolean everywhere = false;
        Set<String> nodes = new HashSet<>();
        for (Installation installation : installed) {
            Optional<Set<String>> hosts = Forbidden.orEmpty(new OwnPods(cluster, installation)::nodesWithOtherRules);
            if (hosts.isEmpty()) {
                notices.accept("these credentials may not list the pods in " + installation.namespace()
                        + ", so a rollout of other rules would not be seen");
            } else if (!installation.isController()) {
                nodes.addAll(hosts.get());
            } else if (!hosts.get().isEmpty()) {
                // Any of a controller's pods may be the leader, so one that is behind concerns all its Nodes.
                Optional<Set<String>> served =
                        Coverage.ofController(installation.selector(), cluster).selected();
                everywhere |= served.isEmpty();
                served.ifPresent(nodes::addAll);
            }
        }
        return new Rollout(everywhere, nodes);
    }

    public boolean hasYetToReach(String nodeName) {
        return everywhere || nodes.contains(nodeName);
    }
}
