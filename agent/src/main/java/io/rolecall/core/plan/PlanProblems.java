package io.rolecall.core.plan;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import java.util.ArrayList;
import java.util.List;

/** The problems that follow from a plan's inputs alone. */
final class PlanProblems {
    static final Problem LEDGER_FULL = new Problem(
            Subject.Part.STATE,
            "the rules set more keys than the state annotation can record, so some are not set; use fewer or shorter keys");

    private PlanProblems() {}

    static List<Problem> of(Diff diff, Facts facts, NodeState node) {
        List<Problem> problems = new ArrayList<>();
        for (RuleResult result : diff.ruleResults) {
            if (result instanceof RuleResult.Undecided undecided && !undecided.pending()) {
                problems.add(undecided.asProblem());
            }
        }
        problems.addAll(diff.problems);
        facts.machine().known().ifPresent(machine -> {
            if (facts.warming() instanceof Reading.Unknown<Boolean> unknown && !unknown.pending()) {
                problems.add(new Problem(Subject.Part.GATE, "cannot read the warm-pool state: " + unknown.reason()));
            }
            if (namesAnotherMachine(node.providerId(), facts, machine)) {
                problems.add(new Problem(
                        Subject.Part.PROVIDER_ID,
                        "the Node's providerID is " + Text.bare(node.providerId()) + ", but this machine is "
                                + Text.bare(machine.resource())
                                + ", whose facts are used; delete the Node so that it registers afresh"));
            }
        });
        return problems;
    }

    static Problem unreleased(Key key, Ledger.Entry entry) {
        String previous = entry.previous();
        return Problem.ofRule(
                entry.rule(),
                "cannot release " + key.kind().word() + " " + key.id() + ", since "
                        + (previous == null
                                ? "permit does not cover it and it is not on the owned list"
                                : "permit does not allow restoring its earlier value " + Text.quote(previous))
                        + "; widen permit until it is released, or "
                        + (previous == null ? "remove it" : "set that value")
                        + " with kubectl");
    }

    static Problem noRoomFor(Claim claim) {
        return Problem.ofRule(
                claim.rule(),
                "there is no room on the Node for annotation " + claim.key().name()
                        + " and the record of it; set fewer or shorter annotations");
    }

    static Problem lostEntry(Key key) {
        return new Problem(
                Subject.Part.STATE,
                "cannot release " + key.kind().word() + " " + key.id()
                        + ", since the record of the value that Rolecall gave it is lost; remove it with kubectl or, to keep it, take it out of the annotation rolecall.io/owned");
    }

    static Problem ownedByAnother(Claim claim, Ledger.Entry theirs) {
        return Problem.ofRule(
                claim.rule(),
                claim.key().kind().word() + " " + claim.key().id() + " belongs to the installation "
                        + theirs.installation()
                        + ", whose rule " + Text.quote(theirs.rule())
                        + " disagrees; change one of the two rules or, if that installation is gone, run rolecall cleanup --instance "
                        + theirs.installation());
    }

    private static boolean namesAnotherMachine(String providerId, Facts facts, Machine machine) {
        String id = Text.lowerAscii(providerId);
        boolean comparable = id.startsWith(facts.cloud().orElse(Cloud.NONE).id() + ":") || id.startsWith("i-");
        return comparable && !machine.isNamedBy(id);
    }
}
