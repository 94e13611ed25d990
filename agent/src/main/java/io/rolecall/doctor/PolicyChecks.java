package io.rolecall.doctor;

import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.NodeState;
import io.rolecall.fleet.Forbidden;
import io.rolecall.kube.ApiException;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.DenialCause;
import io.rolecall.kube.Inspector;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.NodePatch;
import io.rolecall.kube.Nodes;
import io.rolecall.kube.Outcome;
import io.rolecall.support.Json;
import io.rolecall.support.JsonShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Whether an installation's admission policies are in force. That one exists proves little, so each is shown a dry run of something that it
 * forbids, in the name of whoever it confines.
 */
record PolicyChecks(Inspector inspector, Setup setup) {
    private static final String REMEDY = "; upgrade the release, so that the policy and its binding are made again";
    private static final JsonShape BINDING = JsonShape.of("spec").and("metadata", JsonShape.of("name"));

    private enum Policy {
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
        if (inspector.isImpersonating()) {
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
        try (ApiServer agent = inspector.asPod(setup.namespace(), setup.serviceAccount(), node.name());
                ApiServer kubelet = inspector.asKubelet(node.name())) {
            findings.addAll(judge(Policy.NODES, refusal(new Nodes(agent).dryRun(NodePatch.addingFinalizer(node)))));
            findings.addAll(judge(
                    Policy.EVENTS,
                    new Inspector(agent)
                            .tryToCreate("/api/v1/namespaces/default/events", strayEvent())
                            .refusal()));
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

    private static JsonNode strayEvent() {
        ObjectNode event = Json.object().put("apiVersion", "v1").put("kind", "Event");
        event.putObject("metadata").put("generateName", "rolecall-doctor-");
        event.putObject("involvedObject")
                .put("kind", "Pod")
                .put("namespace", "default")
                .put("name", "rolecall-doctor");
        return event;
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
        return Forbidden.orEmpty(() -> isBound(policy)).orElse(true)
                ? Check.skip(policy.title + " could not be tried, since " + why)
                : Check.fail(policy.title + " has no binding" + REMEDY);
    }

    private boolean isBound(Policy policy) throws ApiException {
        return inspector.own(ServerChecks.ADMISSION + "v1/validatingadmissionpolicybindings", BINDING).stream()
                        .flatMap(
                                binding -> Policy.named(Json.text(binding.path("spec"), "policyName"), name()).stream())
                        .anyMatch(policy::equals)
                || !isNamedAsInTheChart();
    }

    private boolean isNamedAsInTheChart() {
        return setup.installed()
                .filter(installation -> installation.instance().equals(setup.namespace()))
                .isPresent();
    }

    private String name() {
        return setup.namespace().equals("rolecall") ? "rolecall" : "rolecall-" + setup.namespace();
    }

    /** There is nothing to say unless the installation has injectGate. */
    private List<Check.Finding> gate(NodeState like) throws ApiException {
        Optional<String> api = new ServerChecks(inspector, setup).mutatingPolicyApi();
        Optional<Boolean> exists = api.isEmpty()
                ? Optional.of(false)
                : Forbidden.orEmpty(() -> inspector
                        .find(api.get() + "/mutatingadmissionpolicies/" + name() + "-gate")
                        .isPresent());
        if (!exists.orElse(false)) {
            return exists.isEmpty()
                    ? Check.skip("these credentials may not see whether there is a policy that adds the gate")
                    : List.of();
        }
        ObjectNode node = Json.object().put("apiVersion", "v1").put("kind", "Node");
        ObjectNode labels = node.putObject("metadata")
                .put("generateName", "rolecall-doctor-")
                .putObject("labels");
        like.values().entrySet().stream()
                .filter(each -> each.getKey().type() == KeyKind.LABEL)
                .forEach(each -> labels.put(each.getKey().name(), each.getValue()));
        Inspector.Trial trial = inspector.tryToCreate("/api/v1/nodes", node);
        return trial.refusal()
                .map(denial ->
                        Check.skip("the policy that adds the gate could not be tried, since " + denial.message()))
                .orElseGet(() -> setup.rules().rules().gate().isOn(new NodeDocument(trial.admitted()).state())
                        ? Check.pass("the policy that adds the gate is in force")
                        : Check.fail("a dry run of a new Node like " + like.name() + " got no gate" + REMEDY));
    }
}
