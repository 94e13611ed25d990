package io.rolecall.config;

import io.rolecall.cloud.CloudSettings;
import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.Roles;
import io.rolecall.core.rules.Action;
import io.rolecall.core.rules.Condition;
import io.rolecall.core.rules.Filter;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.KeyPattern;
import io.rolecall.core.rules.Permit;
import io.rolecall.core.rules.Regex;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TagImport;
import io.rolecall.core.rules.Template;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Warns of rules, or parts of rules, that can never fire or act. They are not errors, since such files have always loaded. */
record DeadRuleWarnings(RuleSet rules, CloudSettings cloud, RuleReader places, Diagnostics diagnostics) {
    private static final List<String> LIFECYCLES =
            List.of("on-demand", "spot", "scheduled", "capacity-block", "interruptible-capacity-reservation");

    /** How many later rules on one key are compared with each rule, which keeps a huge file quick to check. */
    private static final int MAX_COMPARISONS = 100;

    private record Setter(Rule rule, Action action) {}

    void report() {
        Set<String> grantable = new HashSet<>();
        boolean anyGrantable = false;
        for (Rule rule : rules.rules()) {
            conditions(rule, "when", rule.when(), anyGrantable ? Optional.empty() : Optional.of(grantable));
            conditions(rule, "unless", rule.unless(), anyGrantable ? Optional.empty() : Optional.of(grantable));
            rule.actions().forEach(action -> keysOutsidePermit(rule, action));
            rule.prunes().forEach(pattern -> pruneOutsidePermit(rule, pattern));
            rule.tagImport().ifPresent(convention -> importOutsidePermit(rule, convention));
            Optional<List<String>> roles = rule.possibleRoles();
            roles.ifPresent(grantable::addAll);
            anyGrantable |= roles.isEmpty();
        }
        overruled();
    }

    /** {@code grantable} is the roles that earlier rules can grant; empty if they could be any. */
    private void conditions(Rule rule, String field, List<Condition> conditions, Optional<Set<String>> grantable) {
        for (Condition condition : conditions) {
            for (TextPattern glob : condition.globs()) {
                switch (condition) {
                    case Condition.Matches matches ->
                        possibleValues(matches.variable())
                                .filter(values -> values.stream().noneMatch(glob::matches))
                                .ifPresent(values -> warn(
                                        rule,
                                        field,
                                        "compares " + matches.variable().describe() + " with "
                                                + TextPattern.describe(List.of(glob)) + ", which it never is; "
                                                + Spelling.suggest(glob.pattern(), values)));
                    case Condition.HasRole _ ->
                        grantable
                                .filter(roles -> !roles.contains(glob.pattern())
                                        && roles.stream()
                                                .noneMatch(role -> TextPattern.firstMatch(List.of(glob), role, true)
                                                        .isPresent()))
                                .ifPresent(
                                        roles -> warn(
                                                rule,
                                                field,
                                                "looks for the role " + TextPattern.describe(List.of(glob))
                                                        + ", which no earlier rule can grant; "
                                                        + Spelling.closest(glob.pattern(), roles)
                                                                .map(meant -> "did you mean \"" + meant + "\"?")
                                                                .orElse(
                                                                        "move it below the rule that grants the role, or use nodeLabels for a role that the Node already has")));
                }
            }
        }
    }

    private Optional<List<String>> possibleValues(Variable variable) {
        if (variable.equals(new Variable(Variable.Scope.METADATA, "cloud"))) {
            return Optional.of(cloud.cloud().map(only -> List.of(only.id())).orElseGet(Cloud::ids));
        }
        return variable.equals(new Variable(Variable.Scope.METADATA, "lifecycle"))
                ? Optional.of(LIFECYCLES)
                : Optional.empty();
    }

    /** A key that is written out in full is checked as an error, so this is for those with a placeholder. */
    private void keysOutsidePermit(Rule rule, Action action) {
        if (action.nameTemplate().literal().isPresent()) {
            return;
        }
        boolean roles = action instanceof Action.GrantRoles;
        KeyKind kind = action.keys("any").getFirst().kind();
        String start = roles ? Roles.PREFIX : action.nameTemplate().start();
        if (kind == KeyKind.ANNOTATION && start.startsWith(Key.Annotation.RESERVED_PREFIX)) {
            warn(rule, kind.plural(), "names annotations under a prefix that Rolecall keeps for itself; use another");
        } else if (rules.permit().listFor(kind).stream()
                .noneMatch(glob -> glob.mightMatchKeyAfter(start) || (!roles && glob.matches(start)))) {
            warn(
                    rule,
                    roles ? "roles" : kind.plural(),
                    (roles
                                    ? "grants roles, but permit.labels allows no role"
                                    : "names " + kind.plural() + " that permit never covers")
                            + "; add " + Text.quote(start + "*") + " to permit." + kind.plural());
        }
    }

    private void pruneOutsidePermit(Rule rule, KeyPattern pattern) {
        String text = pattern.name().pattern();
        String start = text.replaceFirst("[*?].*", "");
        if (pattern.name() instanceof Glob
                && rules.permit().listFor(pattern.kind()).stream()
                        .noneMatch(glob -> glob.mightMatchKeyAfter(start) || glob.matches(start))) {
            warn(
                    rule,
                    "",
                    "can remove nothing with " + Text.quote(text)
                            + ", since permit covers no such key; add it to permit."
                            + pattern.kind().plural());
        }
    }

    private void importOutsidePermit(Rule rule, TagImport convention) {
        Permit permit = rules.permit();
        boolean labels = !(convention instanceof TagImport.Prefixes prefixes
                && prefixes.labelPrefix().isEmpty());
        boolean taints = !(convention instanceof TagImport.Prefixes prefixes
                && prefixes.taintPrefix().isEmpty());
        // Behind a plain prefix a key is spelt as it is, so it has no slash where a tag's name can have none.
        boolean noSlash = convention instanceof TagImport.Prefixes
                && cloud.cloud().filter(only -> !only.tagNames().mayHaveSlash()).isPresent();
        Predicate<TextPattern> usable =
                glob -> !noSlash || glob instanceof Regex || !glob.pattern().contains("/");
        if (!(labels && permit.labels().stream().anyMatch(usable))
                && !(taints
                        && permit.taints().stream().anyMatch(usable)
                        && !permit.effects().isEmpty())) {
            warn(
                    rule,
                    "import",
                    "can import nothing, since permit covers none of its keys; list them in "
                            + (labels ? "permit.labels" : "permit.taints and permit.effects"));
        }
    }

    private void overruled() {
        Map<Key, List<Setter>> later = new HashMap<>();
        List<Rule> laterPruners = new ArrayList<>();
        for (Rule rule : rules.rules().reversed()) {
            if (later.size() > Action.MAX_KEYS) {
                return;
            }
            pruned(rule, laterPruners);
            if (!rule.prunes().isEmpty() && laterPruners.size() < MAX_COMPARISONS) {
                laterPruners.add(rule);
            }
            for (Action action : rule.actions()) {
                for (Key key : action.literalKeys()) {
                    later.getOrDefault(key, List.of()).stream()
                            .filter(other -> contradicts(other.action(), action) && firesWhenever(other.rule(), rule))
                            .findFirst()
                            .ifPresent(winner -> warn(
                                    rule,
                                    "",
                                    "never has its way with " + key.kind().word() + " " + key.id()
                                            + ", since the later rule "
                                            + Text.quote(winner.rule().name())
                                            + " always overrules it; swap the two, or give the later one a condition"));
                }
            }
            for (Action action : rule.actions()) {
                for (Key key : action.literalKeys()) {
                    List<Setter> setters = later.computeIfAbsent(key, _ -> new ArrayList<>());
                    if (setters.size() < MAX_COMPARISONS) {
                        setters.add(new Setter(rule, action));
                    }
                }
            }
        }
    }

    /** A glob that is meant to remove everything else is easily put last, where it removes what the rules give as well. */
    private void pruned(Rule rule, List<Rule> laterPruners) {
        List<Key> given = rule.actions().stream()
                .filter(action -> !action.removes())
                .flatMap(action -> (action instanceof Action.GrantRoles
                                        && action.literalKeys().isEmpty()
                                ? action.keys("any")
                                : action.literalKeys())
                        .stream())
                .filter(key -> !laterPruners.isEmpty() && rules.isExpectedFromRules(key, ""))
                .toList();
        laterPruners.stream()
                .filter(later -> firesWhenever(later, rule)
                        && later.prunes().stream()
                                .anyMatch(pattern -> given.stream().anyMatch(pattern::matches)))
                .findFirst()
                .ifPresent(later -> warn(
                        rule,
                        "",
                        "gives keys that a glob of the later rule " + Text.quote(later.name())
                                + " always removes; put that rule first"));
    }

    /** A role only asks for its label to be there, so it agrees with any value and disagrees only with a removal. */
    private static boolean contradicts(Action one, Action other) {
        boolean removal = one.removes() || other.removes();
        return !one.equals(other)
                && (removal || !(one instanceof Action.GrantRoles || other instanceof Action.GrantRoles));
    }

    private static boolean firesWhenever(Rule later, Rule earlier) {
        // The roles can grow between the two rules, so the same `unless` on roles may rule out the later one alone.
        boolean sameUnless = later.unless().equals(earlier.unless())
                && later.unless().stream().noneMatch(Condition.HasRole.class::isInstance);
        return later.forEach().isEmpty()
                && earlier.when().containsAll(later.when())
                && (later.unless().isEmpty() || sameUnless)
                && later.actions().stream()
                        .flatMap(action -> action.placeholders().stream())
                        .allMatch(placeholder -> isPresentWhenever(placeholder, earlier));
    }

    /** Whether the placeholder stands for something on every node on which the rule fires. */
    private static boolean isPresentWhenever(Template.Placeholder placeholder, Rule rule) {
        Variable variable = placeholder.variable();
        boolean neededByRule = rule.when().stream()
                        .anyMatch(condition -> condition instanceof Condition.Matches matches
                                && matches.variable().equals(variable))
                || rule.actions().stream()
                        .flatMap(action -> action.placeholders().stream())
                        .anyMatch(other -> other.variable().equals(variable)
                                && other.resolve(Optional.empty()).isEmpty());
        boolean present =
                variable.equals(Variable.NODE_NAME) || (neededByRule && variable.scope() != Variable.Scope.MATCH);
        for (Filter filter : placeholder.filters()) {
            present = filter instanceof Filter.Default || (present && !(filter instanceof Filter.Lookup));
        }
        return present;
    }

    private void warn(Rule rule, String field, String message) {
        diagnostics.warning(places.at(rule, field), "rule " + Text.quote(rule.name()) + " " + message);
    }
}
