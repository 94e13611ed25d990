package io.rolecall.command.doctor;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.VersionInfo;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.rolecall.cluster.Surveyor;
import io.rolecall.cluster.Workloads;
import io.rolecall.core.Text;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.Models;
import io.rolecall.kube.client.PageSize;
import io.rolecall.kube.node.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Makes doctor's requests, apart from those about Nodes. It stores nothing, and judges nothing. */
public record Inspector(ApiServer api) {
    static final String POD_SECURITY_LABEL = "pod-security.kubernetes.io/enforce";
    private static final String ADMISSION = "admissionregistration.k8s.io";

    /** What came of a dry run: the object as admission left it, or else the refusal. */
    record Trial<T>(Optional<T> admitted, Optional<Outcome.Denied> refusal) {}

    String version() throws ApiException {
        return api.find(KubernetesClient::getKubernetesVersion)
                .map(VersionInfo::getGitVersion)
                .orElse("");
    }

    ServerChecks.Apis apis() throws ApiException {
        return new ServerChecks.Apis(
                serves(ADMISSION + "/v1", "validatingadmissionpolicies"),
                mutatingPolicyVersion().isPresent(),
                serves("monitoring.coreos.com/v1", "podmonitors"),
                serves("security.openshift.io/v1", "securitycontextconstraints"));
    }

    private Optional<String> mutatingPolicyVersion() throws ApiException {
        for (String version : List.of("v1", "v1beta1", "v1alpha1")) {
            if (serves(ADMISSION + "/" + version, "mutatingadmissionpolicies")) {
                return Optional.of(version);
            }
        }
        return Optional.empty();
    }

    private boolean serves(String groupVersion, String resource) throws ApiException {
        return api.find(client -> client.getApiResources(groupVersion)).stream()
                .flatMap(list -> list.getResources().stream())
                .anyMatch(each -> resource.equals(each.getName()));
    }

    /** Whether the installation in this namespace has the policy of {@code injectGate}. */
    boolean injectsGate(String namespace) throws ApiException {
        Optional<ResourceDefinitionContext> policies = mutatingPolicyVersion()
                .map(version -> definition(
                        ADMISSION + "/" + version, "MutatingAdmissionPolicy", "mutatingadmissionpolicies", false));
        return policies.isPresent()
                && api.find(client -> client.genericKubernetesResources(policies.get())
                                .withName(PolicyChecks.stemOfNames(namespace) + "-gate")
                                .get())
                        .isPresent();
    }

    /** The objects of one of the Prometheus Operator's kinds, in one namespace or in all. */
    List<JsonNode> monitoring(String kind, String plural, Optional<String> namespace) throws ApiException {
        return custom("monitoring.coreos.com/v1", kind, plural, true, namespace);
    }

    List<JsonNode> karpenterPools() throws ApiException {
        return custom("karpenter.sh/v1", "NodePool", "nodepools", false, Optional.empty());
    }

    /** There are none if the cluster does not serve the kind. */
    private List<JsonNode> custom(
            String groupVersion, String kind, String plural, boolean namespaced, Optional<String> namespace)
            throws ApiException {
        if (!serves(groupVersion, plural)) {
            return List.of();
        }
        ResourceDefinitionContext definition = definition(groupVersion, kind, plural, namespaced);
        List<GenericKubernetesResource> found = api.list(client -> namespace.isPresent()
                ? client.genericKubernetesResources(definition).inNamespace(namespace.get())
                : client.genericKubernetesResources(definition).inAnyNamespace());
        return found.stream().<JsonNode>map(Models::toJson).toList();
    }

    private static ResourceDefinitionContext definition(
            String groupVersion, String kind, String plural, boolean namespaced) {
        List<String> parts = Text.pieces(groupVersion, "/");
        return new ResourceDefinitionContext.Builder()
                .withGroup(parts.getFirst())
                .withVersion(parts.getLast())
                .withKind(kind)
                .withPlural(plural)
                .withNamespaced(namespaced)
                .build();
    }

    /** A namespace that does not exist yet will have its name as a label. */
    Map<String, String> labelsOfNamespace(String name) throws ApiException {
        return api.find(client -> client.namespaces().withName(name).get())
                .map(found -> found.getMetadata().getLabels())
                .orElse(Map.of("kubernetes.io/metadata.name", name));
    }

    /** The names of the policies that the chart's bindings put in force, for all installations. */
    List<String> boundPolicies() throws ApiException {
        return api
                .list(client -> client.resources(
                                ValidatingAdmissionPolicyBinding.class, ValidatingAdmissionPolicyBindingList.class)
                        .withLabelSelector(Surveyor.SELECTOR))
                .stream()
                .map(binding -> binding.getSpec().getPolicyName())
                .toList();
    }

    boolean hasNamespace(String name) throws ApiException {
        return api.find(client -> client.namespaces().withName(name).get()).isPresent();
    }

    /** The names of the namespaces in which the cluster's default level of Pod Security holds. */
    List<String> namespacesWithDefaultSecurity() throws ApiException {
        List<String> names = new ArrayList<>();
        api.forEach(
                PageSize.LARGE,
                client -> client.namespaces().withoutLabel(POD_SECURITY_LABEL),
                (Namespace each) -> names.add(each.getMetadata().getName()));
        return names;
    }

    List<ResourceQuota> quotas(String namespace) throws ApiException {
        return api.list(client -> client.resourceQuotas().inNamespace(namespace));
    }

    int countOwnPods(String namespace) throws ApiException {
        AtomicInteger count = new AtomicInteger();
        api.forEach(
                PageSize.LARGE,
                client -> client.pods().inNamespace(namespace).withLabelSelector(Surveyor.SELECTOR),
                (Pod _) -> count.incrementAndGet());
        return count.get();
    }

    /** The names of a service account's annotations. There are none if it is missing, or may not be read. */
    Set<String> annotationsOfAccount(String namespace, String name) throws ApiException {
        return ApiServer.unlessForbidden(() -> api.find(client -> client.serviceAccounts()
                        .inNamespace(namespace)
                        .withName(name)
                        .get()))
                .flatMap(account -> account)
                .map(account ->
                        Set.copyOf(account.getMetadata().getAnnotations().keySet()))
                .orElse(Set.of());
    }

    /** For each node, one of the pods there that pass the test, as {@code namespace/name}. */
    NavigableMap<String, String> podsByNode(Predicate<Pod> test) throws ApiException {
        NavigableMap<String, String> found = new TreeMap<>();
        Workloads.forEachUnfinished(api, Optional.empty(), pod -> {
            if (pod.getSpec().getNodeName() != null && test.test(pod)) {
                found.put(
                        pod.getSpec().getNodeName(),
                        pod.getMetadata().getNamespace() + "/"
                                + pod.getMetadata().getName());
            }
        });
        return found;
    }

    <T extends HasMetadata> Trial<T> tryToCreate(T object) throws ApiException {
        try {
            return new Trial<>(
                    Optional.of(
                            api.call(client -> client.resource(object).dryRun().create())),
                    Optional.empty());
        } catch (ApiException e) {
            // A webhook chooses its own status, and one that is down gives a server's error.
            if (List.of(0, 401, 429, 503).contains(e.status())) {
                throw e;
            }
            return new Trial<>(Optional.empty(), Optional.of(new Outcome.Denied(e.reason())));
        }
    }
}
