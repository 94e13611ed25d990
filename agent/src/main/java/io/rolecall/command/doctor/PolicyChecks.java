package io.rolecall.command.doctor;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.rolecall.cluster.Installation;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.client.DenialCause;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.NodePatch;
import io.rolecall.kube.node.Nodes;
import io.rolecall.kube.node.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Whether an installation's admission policies are in force. That one exists proves little, so each is shown a dry run of something that it
 * forbids, in the name of whoever it confines.
 */
record PolicyChecks(Inspector inspector, Setup setup, List<Installation> everyInstallation) {
    private static final String REMEDY = "; upgrade the release, so that the policy and its binding are made again";

    enum Policy {
        NODES("Rolecall's changes to Nodes", ""),
        EVENTS("Rolecall's Events", "-events"),
        KUBELETS("kubelets", "-kubelets");

        final String title;
        final String suffix;

        Policy(String subject, String suffix) {
            title = "the policy for " + subject;
            this.suffix = suffix;
        }

        /** A tool that renames objects adds to the chart's names, and takes nothing from them. */
        static Optional<Policy> named(String policyName, String stem) {
            return Stream.of(KUBELETS, EVENTS, NODES)
                    .filter(each -> policyName.contains(stem + each.suffix))
                    .findFirst();
        }
    }

    List<Check.Finding> run(List<NodeState> hosts) throws ApiException {
        if (!setup.hasPolicies()) {
            return Check.skip("the installation has none");
        }
        NodeDocument node = hosts.isEmpty()
                ? null
                : new Nodes(inspector.api())
                        .find(hosts.getFirst().name())
                        .node()
                        .orElse(null);
        if (node == null) {
            return Check.skip("there is no Node to try them on");
        }
        List<Check.Finding> findings = new ArrayList<>();
        if (inspector.api().isImpersonating()) {
            for (Policy policy : Policy.values()) {
                findings.addAll(untried(policy, "the kubeconfig impersonates a user already"));
            }
        } else {
            findings.addAll(tryEach(node));
        }
        findings.addAll(gate(node.state()));
        return findings;
    }

    private List<Check.Finding> tryEach(NodeDocument node) throws ApiException {
        List<Check.Finding> findings = new ArrayList<>();
        try (ApiServer agent = inspector.api().asPod(setup.namespace(), setup.serviceAccount(), node.name());
                ApiServer kubelet = inspector.api().asKubelet(node.name())) {
            findings.addAll(judge(Policy.NODES, refusal(new Nodes(agent).dryRun(NodePatch.addingFinalizer(node)))));
            findings.addAll(judge(
                    Policy.EVENTS,
                    new Inspector(agent).tryToCreate(strayEvent()).refusal()));
            findings.addAll(judge(
                    Policy.KUBELETS,
                    refusal(new Nodes(kubelet)
                            .dryRun(NodePatch.annotating(node.name(), "rolecall.io/doctor", "dry-run")))));
        }
        return findings;
    }

    private static Optional<Outcome.Denied> refusal(Outcome outcome) {
        return switch (outcome) {
            case Outcome.Applied _ -> Optional.empty();
            case Outcome.Denied denial -> Optional.of(denial);
            case Outcome.Conflict _, Outcome.Gone _ -> Optional.of(new Outcome.Denied("the Node changed meanwhile"));
        };
    }

    private static Event strayEvent() {
        return new EventBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withGenerateName("rolecall-doctor-")
                .endMetadata()
                .withNewInvolvedObject()
                .withKind("Pod")
                .withNamespace("default")
                .withName("rolecall-doctor")
                .endInvolvedObject()
                .build();
    }

    private List<Check.Finding> judge(Policy tried, Optional<Outcome.Denied> refusal) throws ApiException {
        String policy = tried.title;
        if (refusal.isEmpty()) {
            return Check.fail(
                    policy + " is not in force, since a dry run of something that it forbids was admitted" + REMEDY);
        }
        DenialCause cause = refusal.get().cause();
        if (cause.isOwnPolicy() || cause == DenialCause.KUBELET_POLICY) {
            return Check.pass(policy + " is in force");
        }
        if (cause == DenialCause.RBAC && tried != Policy.KUBELETS) {
            return Check.lacksRight(refusal.get().message());
        }
        return untried(
                tried,
                cause == DenialCause.IMPERSONATION
                        ? "these credentials may not impersonate"
                        : refusal.get().message());
    }

    /** A policy that cannot be tried is still known to be out of force if nothing binds it. */
    private List<Check.Finding> untried(Policy policy, String why) throws ApiException {
        return ApiServer.unlessForbidden(inspector::boundPolicies)
                        .map(bound -> isBound(policy, bound))
                        .orElse(true)
                ? Check.skip(policy.title + " could not be tried, since " + why)
                : Check.fail(policy.title + " has no binding" + REMEDY);
    }

    /** The names of another installation's policies may contain this one's, as {@code rolecall-team-b} contains {@code rolecall}. */
    boolean isBound(Policy policy, List<String> boundPolicies) {
        String stem = stemOfNames(setup.namespace());
        List<String> longerStems = everyInstallation.stream()
                .map(other -> stemOfNames(other.namespace()))
                .filter(other -> other.contains(stem) && !other.equals(stem))
                .toList();
        return !isNamedAsInTheChart()
                || boundPolicies.stream()
                        .filter(name -> longerStems.stream().noneMatch(name::contains))
                        .flatMap(name -> Policy.named(name, stem).stream())
                        .anyMatch(policy::equals);
    }

    private boolean isNamedAsInTheChart() {
        return setup.installed()
                .filter(installation -> installation.name().equals(setup.namespace()))
                .isPresent();
    }

    static String stemOfNames(String namespace) {
        return namespace.equals("rolecall") ? "rolecall" : "rolecall-" + namespace;
    }

    /** There is nothing to say unless the installation has injectGate. */
    private List<Check.Finding> gate(NodeState like) throws ApiException {
        Optional<Boolean> exists = ApiServer.unlessForbidden(() -> inspector.injectsGate(setup.namespace()));
        if (!exists.orElse(false)) {
            return exists.isEmpty()
                    ? Check.skip("these credentials may not see whether there is a policy that adds the gate")
                    : List.of();
        }
        Map<String, String> labels = like.values().entrySet().stream()
                .filter(each -> each.getKey() instanceof Key.Label)
                .collect(toMap(each -> each.getKey().name(), Map.Entry::getValue));
        Node node = new Node();
        node.setMetadata(new ObjectMetaBuilder()
                .withGenerateName("rolecall-doctor-")
                .withLabels(labels)
                .build());
        Inspector.Trial<Node> trial = inspector.tryToCreate(node);
        if (trial.refusal().isPresent()) {
            return Check.skip("the policy that adds the gate could not be tried, since "
                    + trial.refusal().get().message());
        }
        boolean isGated = trial.admitted().map(Node::getSpec).stream()
                .flatMap(spec -> spec.getTaints().stream())
                .anyMatch(taint ->
                        taint.getKey().equals(setup.rules().rules().gate().taint()));
        return isGated
                ? Check.pass("the policy that adds the gate is in force")
                : Check.fail("a dry run of a new Node like " + like.name() + " got no gate" + REMEDY);
    }
}
