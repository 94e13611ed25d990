package io.rolecall.command.doctor;

import io.fabric8.kubernetes.api.model.Pod;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.DenialCause;
import io.rolecall.kube.client.Models;
import io.rolecall.kube.node.Outcome;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** Whether the installation's pods would be created. It asks the apiserver, by a dry run of one. */
record PodAdmission(Inspector inspector, Setup setup) {

    /** {@code wanted} is how many pods there should be. */
    List<Check.Finding> admission(int wanted) throws ApiException {
        boolean exists = ApiServer.unlessForbidden(() -> inspector.hasNamespace(setup.namespace()))
                .orElse(true);
        String namespace = exists ? setup.namespace() : standIn();
        String where = exists
                ? ""
                : " (tried in " + namespace + ", since the namespace " + setup.namespace() + " does not exist yet)";
        Outcome.Denied refusal = tryPod(namespace).orElse(null);
        if (refusal == null) {
            return Check.pass("a dry run of a pod is admitted" + where);
        }
        String refused = "a dry run of a pod is refused" + where + ": " + refusal.message() + "; ";
        return switch (refusal.cause()) {
            case RBAC ->
                Check.skip("these credentials may not create pods in " + namespace + ", which a dry run takes");
            case POD_SECURITY ->
                !exists && chartLabelsNamespace()
                        ? Check.warn(
                                refused
                                        + "the chart allows its pods if it makes the namespace, so do not pass --create-namespace")
                        : Check.fail(refused + "run kubectl label --overwrite namespace " + setup.namespace() + " "
                                + Inspector.POD_SECURITY_LABEL + "=privileged"
                                + (setup.hostNetwork() ? ", or set hostNetwork: false" : ""));
            // Quotas are applied last, so everything else has admitted the pod.
            case QUOTA_USED_UP ->
                exists && wanted > inspector.countOwnPods(setup.namespace())
                        ? Check.fail(refused + "raise that quota, or use another namespace")
                        : Check.pass(
                                "a dry run of a pod is admitted, but for a quota that these pods do not need more of"
                                        + where);
            case NO_QUOTA_FOR_CLASS ->
                setup.isOn("/resourceQuota/enabled")
                        ? Check.pass(
                                "a dry run of a pod lacks only the quota for its priority class, which the chart makes"
                                        + where)
                        : Check.fail(refused + "set resourceQuota.enabled=true, or use another priorityClassName");
            default -> Check.fail(refused + "change the values to meet that, or have the namespace exempted");
        };
    }

    private boolean chartLabelsNamespace() {
        String asked = setup.values().at("/namespace/setPodSecurity").asString("");
        return setup.isOn("/namespace/create")
                && (asked.equals("true")
                        || (asked.equals("auto") && setup.namespace().matches("rolecall(-.*)?")));
    }

    /** A namespace that is like a new one, in that the cluster's default level of Pod Security holds there. */
    private String standIn() throws ApiException {
        NavigableSet<String> plain = new TreeSet<>(inspector.namespacesWithDefaultSecurity());
        plain.removeIf(name -> name.startsWith("kube-"));
        return plain.isEmpty() || plain.contains("default") ? "default" : plain.first();
    }

    /** Before the install, the service account does not exist. So the namespace's default one stands in or, failing that too, none. */
    private Optional<Outcome.Denied> tryPod(String namespace) throws ApiException {
        Pod pod = Models.copy(
                new Pod("v1", "Pod", setup.pod().metadata(), setup.pod().spec(), null));
        pod.getMetadata().setNamespace(namespace);
        pod.getMetadata().setGenerateName("rolecall-");
        Optional<Outcome.Denied> refusal = inspector.tryToCreate(pod).refusal();
        if (needsStandInAccount(refusal)) {
            pod.getSpec().setServiceAccountName("default");
            refusal = inspector.tryToCreate(pod).refusal();
        }
        if (needsStandInAccount(refusal)) {
            // Only a mirror pod can have no account, and it must name a node and no secrets.
            pod.getSpec().setServiceAccountName(null);
            pod.getSpec().getImagePullSecrets().clear();
            pod.getSpec().setNodeName("rolecall-doctor");
            pod.getMetadata().getAnnotations().put("kubernetes.io/config.mirror", "dry-run");
            refusal = inspector.tryToCreate(pod).refusal();
        }
        return refusal;
    }

    private boolean needsStandInAccount(Optional<Outcome.Denied> refusal) {
        return setup.installed().isEmpty()
                && refusal.filter(denial -> denial.cause() == DenialCause.NO_SERVICE_ACCOUNT)
                        .isPresent();
    }
}
