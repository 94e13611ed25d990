package io.rolecall.command.plan;

import io.rolecall.cli.output.Printer;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Key;
import io.rolecall.core.plan.Claim;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.rules.TagImport;
import io.rolecall.process.UsageException;
import java.util.HashSet;
import java.util.Set;

/** The tags that tell the Cluster Autoscaler what a group's nodes will look like, which it needs to scale from zero. */
public final class AutoscalerTags {
    private AutoscalerTags() {}

    public static void print(Plan plan, Facts facts, Printer printer) {
        Cloud cloud = facts.cloud().orElse(Cloud.AWS);
        if (!cloud.hasAutoscalerTags()) {
            throw new UsageException(
                    "on " + cloud.id() + " the Cluster Autoscaler reads no tags, so there are none to print");
        }
        Set<String> printed = new HashSet<>();
        for (Claim claim : plan.wanted().claims().values()) {
            String value = claim.target(null);
            boolean affectsScheduling = switch (claim.key()) {
                case Key.Label _, Key.Taint _ -> true;
                case Key.Annotation _ -> false;
            };
            if (value == null || !affectsScheduling) {
                continue;
            }
            String name = TagImport.ClusterAutoscaler.tagName(claim.key(), cloud);
            if (printed.add(name)) {
                printer.line(name + "=" + value
                        + claim.key()
                                .asTaint()
                                .map(taint -> ":" + taint.effect().id())
                                .orElse(""));
            } else {
                printer.say("taint " + claim.key().id()
                        + " is left out, since the autoscaler's tags give a key only one effect");
            }
        }
        plan.problems().forEach(problem -> printer.say(problem.describe()));
        if (printed.isEmpty()) {
            printer.say("no rule sets anything on a machine with these tags");
        }
    }
}
