package io.rolecall.command.doctor;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.rolecall.cli.preview.NodePlan;
import io.rolecall.cloud.AgentAccess;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Instance;
import io.rolecall.core.facts.MissingCapability;
import io.rolecall.core.plan.Needs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Whether each machine could read what the rules need, as far as the cloud's API shows. */
record IdentityCheck(Setup setup, FleetTrial trial) {
    List<Check.Finding> run() {
        if (trial.lookups().isEmpty()) {
            return trial.skippedInAnOutage().orElseGet(() -> Check.pass("the rules need nothing from the cloud"));
        }
        if (setup.isController()) {
            return Stream.of(
                            assumptions(),
                            Check.skip(
                                    "only the controller reads the cloud, and its identity cannot be tried from here; once it runs, rolecall status shows any refusal"))
                    .flatMap(List::stream)
                    .toList();
        }
        Map<Optional<AgentAccess.Prediction>, Map<String, List<NodePlan>>> groups = trial.plans().stream()
                .filter(plan -> trial.lookups().containsKey(plan.node().name()))
                .collect(groupingBy(
                        this::predict, LinkedHashMap::new, groupingBy(FleetTrial::poolOf, TreeMap::new, toList())));
        List<Check.Finding> findings = new ArrayList<>();
        groups.forEach((prediction, byPool) -> {
            List<NodePlan> all = byPool.values().stream().flatMap(List::stream).toList();
            String pools =
                    Text.count(all.size(), "node") + " in " + Text.countAndName(List.copyOf(byPool.keySet()), "pool");
            switch (prediction.orElse(null)) {
                case null ->
                    findings.addAll(trial.skippedInAnOutage()
                            .orElseGet(() -> Check.skip("the cloud does not show how the machines of "
                                    + FleetTrial.names(all) + " are set up")));
                case AgentAccess.Metadata _ ->
                    findings.addAll(Check.pass("the metadata service has all that the rules need on " + pools));
                case AgentAccess.Api api ->
                    findings.addAll(Check.pass("there is an identity for the cloud's API on " + pools
                            + "; the API does not show whether it has " + api.permission()));
                case AgentAccess.Doubtful doubt ->
                    findings.addAll(Check.warn("the agents may not be able to read what the rules need on " + pools
                            + ": " + doubt.reason()));
                case AgentAccess.Blocked blocked ->
                    byPool.forEach((pool, members) -> findings.addAll(Check.fail("in the pool " + pool + ", "
                            + FleetTrial.names(members) + " could not read what the rules need: " + blocked.reason())));
            }
        });
        return findings;
    }

    private List<Check.Finding> assumptions() {
        return trial.lookups().values().stream()
                .flatMap(lookup -> lookup.assumption().stream())
                .distinct()
                .flatMap(text -> Check.warn(
                        "these credentials lack a permission, and the controller's log says if its own do too: " + text)
                        .stream())
                .toList();
    }

    private Optional<AgentAccess.Prediction> predict(NodePlan plan) {
        Optional<Set<MissingCapability>> lacks = trial.lookups().get(plan.node().name()) instanceof Lookup.Found found
                ? Instance.only(found.candidates()).lacks()
                : Optional.empty();
        return lacks.flatMap(known -> plan.facts()
                .cloud()
                .flatMap(CloudProviders::of)
                .map(provider -> provider.predict(new AgentAccess(
                        setup.rules().cloud(),
                        Needs.of(setup.rules().rules(), plan.facts(), plan.node()),
                        known,
                        plan.node(),
                        setup.hostNetwork(),
                        setup.podSettings()))));
    }
}
