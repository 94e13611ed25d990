package io.rolecall.cli.report;

import io.rolecall.cli.output.JsonList;
import io.rolecall.cli.output.Printer;
import io.rolecall.core.Internal;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.Verdict;
import io.rolecall.kube.LedgerCodec;
import io.rolecall.preview.FleetPlan;
import io.rolecall.preview.NearMiss;
import io.rolecall.preview.NodePlan;
import io.rolecall.preview.Outlook;
import io.rolecall.preview.PodImpact;
import io.rolecall.preview.Unmanaged;
import io.rolecall.support.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A plan for programs. */
@Internal
public final class PlanJson {
    private PlanJson() {}

    public static ObjectNode of(
            NodePlan plan, Outlook outlook, PodImpact impact, Unmanaged unmanaged, List<String> remarks) {
        ObjectNode root = write(plan, outlook, unmanaged, remarks, Json.object());
        if (impact instanceof PodImpact.Checked checked) {
            putPods(root, checked.pods());
            root.put("uncertainNodes", checked.uncertainNodes()).put("daemonSetsUnseen", !checked.sawDaemonSets());
        }
        return root;
    }

    public static void print(FleetPlan fleet, Printer printer) {
        JsonList nodes = new JsonList(printer, "nodes");
        fleet.plans()
                .forEach(each -> nodes.add(write(
                        each,
                        fleet.outlook(each),
                        Unmanaged.of(fleet.rules(), each),
                        fleet.remarks(each),
                        Json.object().put("name", each.node().name()).put("served", true))));
        for (NodeState node : fleet.unserved()) {
            ObjectNode entry = Json.object().put("name", node.name()).put("served", false);
            List.of("changes", "problems", "skipped", "overruled", "unmanaged", "remarks")
                    .forEach(entry::putArray);
            putOutlook(entry, node, Outlook.AT_ONCE);
            nodes.add(entry);
        }
        ObjectNode rest = Json.object();
        fleet.unusedRules().forEach(rest.putArray("unusedRules")::add);
        fleet.unusedApprovals().forEach(rest.putArray("unusedApprovals")::add);
        putPods(rest, fleet.affectedPods());
        rest.put("uncertainNodes", fleet.pods() instanceof PodImpact.Checked checked ? checked.uncertainNodes() : 0)
                .put("daemonSetsUnseen", fleet.pods() instanceof PodImpact.Checked judged && !judged.sawDaemonSets());
        if (fleet.pods() instanceof PodImpact.NotChecked skipped) {
            rest.put("podsNotChecked", skipped.reason());
        }
        rest.putObject("summary")
                .put("nodes", fleet.plans().size())
                .put("changing", fleet.changingNodes())
                .put("undecided", fleet.undecidedNodes())
                .put("notServed", fleet.unserved().size())
                .put("waiting", fleet.changing(Outlook.Timing.WAITS).size())
                .put("held", fleet.changing(Outlook.Timing.HELD).size())
                .put("add", fleet.count(Change.Operation.ADD))
                .put("change", fleet.count(Change.Operation.CHANGE))
                .put("remove", fleet.count(Change.Operation.REMOVE))
                .put("evicted", fleet.evictedPods())
                .put("stranded", fleet.strandedPods());
        nodes.end(rest);
    }

    private static ObjectNode write(
            NodePlan planned, Outlook outlook, Unmanaged unmanaged, List<String> remarks, ObjectNode root) {
        Plan plan = planned.plan();
        putOutlook(root, planned.node(), outlook);
        plan.unsettled().ifPresent(reason -> root.put("unsettled", reason));
        ArrayNode changes = root.putArray("changes");
        plan.changes().forEach(change -> changes.add(json(change)));
        LedgerCodec.putProblems(root, plan.problems());
        NearMiss nearMiss = new NearMiss(planned.facts());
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
        putKeys(root, "unmanaged", unmanaged.keys());
        remarks.forEach(root.putArray("remarks")::add);
        return root;
    }

    static void putKeys(ObjectNode root, String member, Map<Key, String> keys) {
        ArrayNode list = root.putArray(member);
        keys.forEach((key, value) -> {
            ObjectNode entry = list.addObject()
                    .put("kind", key.kind())
                    .put("key", key.name())
                    .put("value", value);
            key.asTaint().ifPresent(taint -> entry.put("effect", taint.effect().id()));
        });
    }

    private static void putOutlook(ObjectNode root, NodeState node, Outlook outlook) {
        root.put("changeId", outlook.changeId().orElse(null))
                .put("approved", outlook.timing() == Outlook.Timing.APPROVED)
                .put("waiting", outlook.timing() == Outlook.Timing.WAITS)
                .put("held", outlook.timing() == Outlook.Timing.HELD)
                .put(
                        "paused",
                        node.instructions()
                                .pause()
                                .filter(_ -> outlook.timing() == Outlook.Timing.PAUSED)
                                .orElse(null));
    }

    /** One change, as every command's JSON has it. */
    static ObjectNode json(Change change) {
        ObjectNode entry = Json.object()
                .put("op", change.op())
                .put("kind", change.key().kind())
                .put("key", change.key().name())
                .put("value", change.value())
                .put("rule", change.rule());
        change.key()
                .asTaint()
                .ifPresent(taint -> entry.put("effect", taint.effect().id()));
        return entry;
    }

    private static void putPods(ObjectNode root, List<PodImpact.AffectedPod> affected) {
        ArrayNode pods = root.putArray("pods");
        affected.forEach(pod -> pods.addObject()
                .put("name", pod.name())
                .put("evicted", pod.harm().evicted())
                .put("stranded", pod.stranded())
                .put("node", pod.pod().node())
                .put("reason", pod.cause()));
    }
}
