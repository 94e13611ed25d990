package io.rolecall.config;

import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.node.Effect;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.rules.Permit;
import io.rolecall.core.rules.Regex;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TagImport;
import io.rolecall.core.rules.TextPattern;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Warns of settings that are valid but probably not what their author wants. */
record RiskWarnings(
        Section root, RuleSet rules, CloudSettings cloud, Function<Rule, Position> places, Diagnostics diagnostics) {
    private static final List<String> TRUSTED_LABELS =
            List.of("node-restriction.kubernetes.io/any", "kubernetes.io/hostname", "topology.kubernetes.io/zone");
    private static final List<String> SYSTEM_TAINTS = List.of(
            "node.kubernetes.io/unschedulable",
            "node.kubernetes.io/not-ready",
            "node.cloudprovider.kubernetes.io/uninitialized");
    private static final List<String> TRUSTED_ANNOTATIONS = List.of(
            "volumes.kubernetes.io/controller-managed-attach-detach",
            "flannel.alpha.coreos.com/public-ip",
            "projectcalico.org/IPv4Address");

    void report() {
        permit(root.section("permit", "permit"), rules.permit());
        rules.rules().forEach(this::rule);

        if (!rules.gate().taint().contains("-taint.cluster-autoscaler.kubernetes.io/")) {
            diagnostics.warning(
                    root.section("gate", "gate").at("taint"),
                    "the Cluster Autoscaler will not know this gate for a start-up taint, and may add a second node; if you run it, pass --startup-taint="
                            + rules.gate().taint());
        }
    }

    private void permit(Section section, Permit permit) {
        for (TextPattern glob : permit.controlPlaneNodes()) {
            if (glob instanceof Regex
                    ? glob.matches("any-node-0.example")
                    : glob.pattern().matches("[*?]*\\*[*?]*")) {
                diagnostics.warning(
                        section.at("controlPlaneNodes"),
                        "permit.controlPlaneNodes has " + Text.quote(glob.pattern())
                                + ", so root on any node can claim a control-plane role; name those nodes only");
            }
        }
        covers(section, KeyKind.LABEL, TRUSTED_LABELS, "set labels that others trust");
        covers(section, KeyKind.ANNOTATION, TRUSTED_ANNOTATIONS, "set annotations that others trust");
        covers(section, KeyKind.TAINT, SYSTEM_TAINTS, "remove Kubernetes' own taints");
    }

    /** Warns if the permit covers any of these sensitive keys. */
    private void covers(Section permit, KeyKind kind, List<String> sensitive, String danger) {
        sensitive.stream()
                .filter(key -> rules.permit().lists(kind, key))
                .findFirst()
                .ifPresent(key -> diagnostics.warning(
                        permit.at(kind.plural()),
                        "permit." + kind.plural() + " lets root on a node " + danger + ", such as " + key
                                + "; list only the keys that rules set"));
    }

    private void rule(Rule rule) {
        String title = "rule " + Text.quote(rule.name());
        if (rule.tagImport().orElse(null) instanceof TagImport.ClusterAutoscaler) {
            CloudProviders.all().stream()
                    .flatMap(provider -> provider.autoscalerImportWarning(cloud).stream())
                    .forEach(warning -> diagnostics.warning(
                            places.apply(rule), title + " imports the Cluster Autoscaler's tags, " + warning));
        }
        if (cloud.cloud().equals(Optional.of(Cloud.NONE)) && rule.readsTags()) {
            diagnostics.warning(places.apply(rule), title + " reads tags, but with \"cloud: none\" there are none");
        }
        if (rule.tagImport().isPresent() && rules.permit().effects().contains(Effect.NO_EXECUTE)) {
            diagnostics.warning(
                    places.apply(rule),
                    title
                            + " imports taints and NoExecute is permitted, so whoever can edit a tag can evict the node's pods");
        }
    }
}
