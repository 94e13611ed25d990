package io.rolecall.kube.lease;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.rolecall.core.Digests;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The Lease of one installation's controller, as a command reads it.
 *
 * @param report what its leader knows; empty if nobody holds it
 */
public record ControllerLease(String namespace, String name, Optional<LeaderReport> report) {
    private static final String USUAL_NAME = "rolecall";

    /** It marks the Leases that have another name than the usual one. */
    private static final String INSTALLATION_LABEL = "rolecall.io/installation";

    /** A Lease counts as held for this long after a renewal, which allows for a laptop's clock being somewhat off. */
    private static final Duration FRESH = Duration.ofSeconds(45);

    /** A kubelet can give its own Lease, which is in this namespace, any name or label. */
    private static final String OF_KUBELETS = "kube-node-lease";

    /** Installations that share a namespace must not share a Lease, or all but one would stand by for ever. */
    public static String nameFor(String namespace, String installation) {
        if (installation.equals(namespace) || installation.equals(RuleSet.DEFAULT_INSTALLATION)) {
            return USUAL_NAME;
        }
        // An installation's name may have capitals and underscores, which a Lease's may not.
        String name = USUAL_NAME + "-" + installation;
        return Syntax.isSubdomain(name) ? name : USUAL_NAME + "-" + Digests.of(installation);
    }

    static ObjectMeta metadataFor(String namespace, String installation) {
        String name = nameFor(namespace, installation);
        return new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name)
                .withLabels(name.equals(USUAL_NAME) ? Map.of() : Map.of(INSTALLATION_LABEL, installation))
                .build();
    }

    public static List<ControllerLease> listAll(ApiServer api, Instant now) throws ApiException {
        List<Lease> leases = new ArrayList<>(api.list(client -> client.leases()
                .inAnyNamespace()
                .withField("metadata.name", USUAL_NAME)
                .withoutField("metadata.namespace", OF_KUBELETS)));
        leases.addAll(api.list(client -> client.leases()
                .inAnyNamespace()
                .withLabel(INSTALLATION_LABEL)
                .withoutField("metadata.namespace", OF_KUBELETS)));
        return leases.stream().map(lease -> of(lease, now)).toList();
    }

    private static ControllerLease of(Lease lease, Instant now) {
        LeaseSpec spec = requireNonNullElseGet(lease.getSpec(), LeaseSpec::new);
        boolean hasLeader = !requireNonNullElse(spec.getHolderIdentity(), "").isEmpty()
                && spec.getRenewTime() != null
                && spec.getRenewTime().toInstant().isAfter(now.minus(FRESH));
        ObjectMeta metadata = lease.getMetadata();
        return new ControllerLease(
                metadata.getNamespace(),
                metadata.getName(),
                hasLeader
                        ? Optional.of(LeaderReport.decode(
                                metadata.getAnnotations().getOrDefault(LeaderReport.ANNOTATION, "")))
                        : Optional.empty());
    }

    public boolean hasLeader() {
        return report.isPresent();
    }

    /** Whether it is the Lease of an installation of this name that runs with no chart, and so could be in any namespace. */
    public boolean isNamedFor(String installation) {
        return name.equals(USUAL_NAME) ? namespace.equals(installation) : name.equals(nameFor(namespace, installation));
    }
}
