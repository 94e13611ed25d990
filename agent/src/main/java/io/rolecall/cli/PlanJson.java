package io.rolecall.cli;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Change;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Verdict;
import io.rolecall.kube.LedgerCodec;
import io.rolecall.support.Json;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A plan for programs. */
final class PlanJson {
    private PlanJson() {}

    static ObjectNode of(Plan plan, Facts facts, PodImpact impact) {
        ObjectNode root = Json.object();
        ArrayNode changes = root.putArray("changes");
        for (Change change : plan.changes()) {
            ObjectNode entry = changes.addObject()
                    .put("op", change.op())
                    .put("kind", change.key().kind())
                    .put("key", change.key().name())
                    .put("value", change.value())
                    .put("rule", change.rule());
            change.key()
                    .asTaint()
                    .ifPresent(taint -> entry.put("effect", taint.effect().id()));
        }
        LedgerCodec.putProblems(root, plan.problems());
        NearMiss nearMiss = new NearMiss(facts);
        ArrayNode skippedRules = root.putArray("skipped");
        for (Verdict verdict : plan.verdicts()) {
            if (verdict instanceof Verdict.Skipped skipped) {
                skippedRules.addObject().put("rule", skipped.rule()).put("reason", nearMiss.explain(skipped));
            }
        }
        ArrayNode overruled = root.putArray("overruled");
        plan.wanted()
                .overruled()
                .forEach(conflict -> overruled
                        .addObject()
                        .put("key", conflict.winner().key().id())
                        .put("rule", conflict.loser().rule())
                        .put("by", conflict.winner().rule()));
        if (impact instanceof PodImpact.Checked checked) {
            ArrayNode pods = root.putArray("pods");
            checked.pods()
                    .forEach(pod -> pods.addObject()
                            .put("name", pod.name())
                            .put("evicted", pod.evicted())
                            .put("stranded", pod.stranded()));
        }
        return root;
    }
}
