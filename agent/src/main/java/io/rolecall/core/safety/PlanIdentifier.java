package io.rolecall.core.safety;

import io.rolecall.core.Digests;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Gives a plan its {@link Waiting.Identity}.
 *
 * <p>A kubelet can set most labels on its own Node, and so alter its plan as often as it likes. That must not keep it a role, or
 * spare it a taint. So the changes to roles, taints and the other keys that a kubelet cannot set are identified by themselves.
 */
record PlanIdentifier(RuleSet rules, Facts facts, NodeState node) {
    /** With no vowel and no digit, an id spells no word, and YAML takes none for a number or a boolean. */
    private static final String ID_LETTERS = "bcdfghjklmnpqrst";

    private static final int FIRST_PART_LENGTH = 10;
    private static final int SECOND_PART_LENGTH = 5;

    Waiting.Identity identify(Plan plan) {
        List<Change> changes = plan.newChanges();
        List<Change> revocation = revocationIn(changes);
        if (revocation.isEmpty()) {
            String digest = digest(changes);
            return new Waiting.Identity(letters(digest, FIRST_PART_LENGTH), digest);
        }
        List<Change> open = changes.stream()
                .filter(change -> change.key().isOpenToKubelet())
                .toList();
        String id = letters(digest(toProtectedKeys(changes)), FIRST_PART_LENGTH)
                + (open.isEmpty() ? "" : "-" + letters(digest(open), SECOND_PART_LENGTH));
        return new Waiting.Identity(id, Digests.of(digest(revocation) + trustedClaims(plan)));
    }

    /** The part of a change id that stands for the changes to the keys which a kubelet cannot set. */
    static String kubeletProofPart(String changeId) {
        int dash = changeId.indexOf('-');
        return dash < 0 ? changeId : changeId.substring(0, dash);
    }

    /**
     * The changes that the kubelet must not be able to put off: those to keys that it cannot set, less any that follow from its
     * labels unless nothing else is disruptive. It is empty if none of them is disruptive.
     */
    List<Change> revocationIn(List<Change> changes) {
        List<Change> toProtected = toProtectedKeys(changes);
        List<Change> beyondKubelet = toProtected.stream()
                .filter(change -> !readsKubeletLabels(change.rule()))
                .toList();
        return Stream.of(beyondKubelet, toProtected)
                .filter(new Disruption(node)::isCausedByAny)
                .findFirst()
                .orElse(List.of());
    }

    /** Whether the named rule reads a label that a kubelet can set, or a role that may come from one. */
    boolean readsKubeletLabels(String ruleName) {
        return withRulesBehindTheirRoles(rule -> rule.name().equals(ruleName)).stream()
                .anyMatch(Rule::readsKubeletLabels);
    }

    private static List<Change> toProtectedKeys(List<Change> changes) {
        return changes.stream()
                .filter(change -> !change.key().isOpenToKubelet())
                .toList();
    }

    /** The values that the rules ask for, whatever the Node has. New tags or rules alter these, and a kubelet cannot. */
    private String trustedClaims(Plan plan) {
        List<String> claims = new ArrayList<>();
        for (RuleResult result : plan.ruleResults()) {
            if (result instanceof RuleResult.Fired fired && !readsKubeletLabels(fired.rule())) {
                fired.claims().stream()
                        .filter(claim -> claim.kind() != Claim.Kind.ABSENT)
                        .forEach(claim -> claims.add(claim.key().listId() + "=" + claim.value()));
            }
        }
        return Digests.join(claims.stream().sorted());
    }

    private String digest(List<Change> changes) {
        List<Change> sorted =
                changes.stream().sorted(Comparator.comparing(Change::key)).toList();
        return Digests.of(Change.effects(sorted) + "\n" + tagsBehind(changes));
    }

    /** The names and values of the tags that decide these keys. Where the rules need no tags, the daemon has not read any. */
    private String tagsBehind(List<Change> changes) {
        if (!Needs.of(rules, facts, node).contains(Source.TAGS)) {
            return "";
        }
        TagsRead read = TagsRead.of(rules.withRules(
                withRulesBehindTheirRoles(rule -> changes.stream().anyMatch(change -> rule.mightSet(change.key())))));
        Predicate<String> isRead = read.on(facts.cloud().orElse(Cloud.NONE));
        return Digests.join(facts.certainTags().known().stream()
                .flatMap(tags -> tags.byName().entrySet().stream())
                .filter(tag -> isRead.test(tag.getKey()))
                .flatMap(tag -> Stream.of(Text.lowerAscii(tag.getKey()), tag.getValue())));
    }

    /** The chosen rules and, where one reads roles, the rules before it that can grant any. */
    private List<Rule> withRulesBehindTheirRoles(Predicate<Rule> chosen) {
        List<Rule> found = new ArrayList<>();
        boolean rolesAreRead = false;
        for (Rule rule : rules.rules().reversed()) {
            if (chosen.test(rule) || (rolesAreRead && !rule.possibleRoles().equals(Optional.of(List.of())))) {
                found.add(rule);
                rolesAreRead |= rule.readsRoles();
            }
        }
        return found;
    }

    private static String letters(String hexDigest, int length) {
        StringBuilder id = new StringBuilder();
        hexDigest.chars().limit(length).forEach(digit -> id.append(ID_LETTERS.charAt(HexFormat.fromHexDigit(digit))));
        return id.toString();
    }
}
