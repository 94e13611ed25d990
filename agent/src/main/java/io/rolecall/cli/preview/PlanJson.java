package io.rolecall.cli.preview;

import io.rolecall.cli.output.JsonList;
import io.rolecall.cli.output.Printer;
import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.RuleResult;
import io.rolecall.core.safety.NodeVerdict;
import io.rolecall.json.Json;
import io.rolecall.kube.node.ProblemCodec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A plan for programs. */
public final class PlanJson {
    private PlanJson() {}

    public static ObjectNode of(
            NodePlan plan, PlanForecast forecast, PodImpact impact, UnmanagedKeys unmanaged, List<String> remarks) {
        ObjectNode root = write(plan, forecast, unmanaged, remarks, Json.object());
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
                        fleet.forecast(each),
                        UnmanagedKeys.of(fleet.rules(), each),
                        fleet.remarks(each),
                        Json.object().put("name", each.node().name()).put("served", true))));
        for (NodeState node : fleet.unserved()) {
            ObjectNode entry = Json.object().put("name", node.name()).put("served", false);
            List.of("changes", "problems", "skipped", "overruled", "unmanaged", "remarks")
                    .forEach(entry::putArray);
            putForecast(entry, node, PlanForecast.AT_ONCE);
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
        ArrayNode workloads = rest.putArray("strandedWorkloads");
        fleet.workloads()
                .workloads()
                .forEach(each -> workloads
                        .addObject()
                        .put("kind", each.kind())
                        .put("name", each.name())
                        .put("atOnce", each.atOnce()));
        fleet.workloads().notChecked().ifPresent(reason -> rest.put("workloadsNotChecked", reason));
        rest.putObject("summary")
                .put("nodes", fleet.plans().size())
                .put("changing", fleet.changingNodes())
                .put("undecided", fleet.undecidedNodes())
                .put("notServed", fleet.unserved().size())
                .put("waiting", fleet.changing(NodeVerdict.WAITING).size())
                .put("held", fleet.changing(NodeVerdict.HELD).size())
                .put("add", fleet.count(Change.Operation.ADD))
                .put("change", fleet.count(Change.Operation.CHANGE))
                .put("remove", fleet.count(Change.Operation.REMOVE))
                .put("evicted", fleet.evictedPods())
                .put("stranded", fleet.strandedPods());
        nodes.end(rest);
    }

    private static ObjectNode write(
            NodePlan planned, PlanForecast forecast, UnmanagedKeys unmanaged, List<String> remarks, ObjectNode root) {
        Plan plan = planned.plan();
        putForecast(root, planned.node(), forecast);
        plan.unsettled().ifPresent(reason -> root.put("unsettled", reason));
        ArrayNode changes = root.putArray("changes");
        plan.changes().forEach(change -> changes.add(json(change)));
        ProblemCodec.putAll(root, plan.problems());
        NearMiss nearMiss = new NearMiss(planned.facts());
        ArrayNode skippedRules = root.putArray("skipped");
        for (RuleResult result : plan.ruleResults()) {
            if (result instanceof RuleResult.Skipped skipped) {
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

    public static void putKeys(ObjectNode root, String member, Map<Key, String> keys) {
        ArrayNode list = root.putArray(member);
        keys.forEach((key, value) -> list.add(json(key, value)));
    }

    private static void putForecast(ObjectNode root, NodeState node, PlanForecast forecast) {
        root.put("changeId", forecast.changeId().orElse(null))
                .put("approved", forecast.isApproved())
                .put("waiting", forecast.verdict() == NodeVerdict.WAITING)
                .put("held", forecast.verdict() == NodeVerdict.HELD)
                .put(
                        "paused",
                        forecast.verdict() == NodeVerdict.PAUSED
                                ? node.instructions().pause().orElseThrow()
                                : null);
    }

    /** One change, as every command's JSON has it. */
    public static ObjectNode json(Change change) {
        return Json.object()
                .put("op", change.operation().id())
                .setAll(json(change.key(), change.value()))
                .put("rule", change.rule());
    }

    /** One key and its value, as every command's JSON has them. */
    public static ObjectNode json(Key key, @Nullable String value) {
        ObjectNode entry = Json.object()
                .put("kind", key.kind().word())
                .put("key", key.name())
                .put("value", value);
        return key instanceof Key.Taint taint
                ? entry.put("effect", taint.effect().id())
                : entry;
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
