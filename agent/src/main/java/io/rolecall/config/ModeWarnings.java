package io.rolecall.config;

import io.rolecall.cloud.CloudSettings;
import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.core.Text;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import io.rolecall.core.rules.Verify;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Adds to a file's warnings those that hold for the agent alone, or for the controller alone. */
record ModeWarnings(Section root, RuleSet rules, Function<Rule, Position> places, Diagnostics common) {
    private static final Duration BUSY_API_REFRESH = Duration.ofMinutes(5);

    List<String> forAgent(CloudSettings cloud) {
        Diagnostics diagnostics = common.fork();
        if (cloud.apiRefresh().compareTo(BUSY_API_REFRESH) < 0) {
            diagnostics.warning(
                    root.section("refresh", "refresh").at("api"),
                    "refresh.api is under 5m, and every node draws on the account's one rate limit; to read tags at once, change the Node's rolecall.io/refresh annotation");
        }
        return diagnostics.warnings();
    }

    /** Each of these is a way for root on a node to gain a role or to escape a taint. */
    List<String> forController(Verify verify) {
        Diagnostics diagnostics = common.fork();
        if (verify.names() == Verify.Names.OFF) {
            diagnostics.warning(
                    root.section("verify", "verify").at("names"),
                    "verify.names is off, so a kubelet can claim any instance and get its roles; use exact or host");
        }
        if (rules.gate().timeout().isPresent()) {
            diagnostics.warning(
                    root.section("gate", "gate").at("timeout"),
                    "gate.timeout lets in a Node whose instance cannot be found, with none of its taints; use never to keep it out");
        }
        for (Rule rule : rules.rules()) {
            String title = "rule " + Text.quote(rule.name());
            if (rule.readsKubeletLabels()) {
                String read = rule.variables().stream()
                        .filter(Variable::isOpenToKubelet)
                        .findFirst()
                        .map(Variable::describe)
                        .orElseGet(() -> "each label that matches "
                                + TextPattern.describe(rule.forEachOf(Variable.Scope.NODE_LABELS)));
                diagnostics.warning(
                        places.apply(rule),
                        title + " reads " + read
                                + " from nodeLabels, which a kubelet can set for itself, so the controller cannot vouch for its result; match on a tag or on metadata");
            }
            if (rule.onError() == Rule.OnError.WARN
                    && (rule.tagImport().isPresent()
                            || rule.actions().stream().anyMatch(Action.SetTaint.class::isInstance))) {
                diagnostics.warning(
                        places.apply(rule),
                        title
                                + " can set a taint and has onError: warn, so a Node whose instance cannot be found may lose its gate without that taint; use hold");
            }
        }
        return diagnostics.warnings();
    }
}
