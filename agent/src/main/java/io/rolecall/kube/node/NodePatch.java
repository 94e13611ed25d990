package io.rolecall.kube.node;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.History;
import io.rolecall.core.node.Instructions;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.Waiting;
import io.rolecall.core.plan.Plan;
import io.rolecall.json.Json;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A patch of a Node. At first it applies only to the version of the Node that it was made from. */
public final class NodePatch {
    private static final int CONFLICTS_BEFORE_RECORD_ALONE = 4;

    private final String nodeName;
    private final ObjectNode patch = Json.object();
    private final ObjectNode metadata = patch.putObject("metadata");

    private final Set<Key> changed = new HashSet<>();
    private final Map<Key.Taint, Change> taints = new LinkedHashMap<>();

    /** The JSON patch to send in place of the merge patch, after a conflict. */
    private @Nullable String narrowed;

    private NodePatch(String nodeName) {
        this.nodeName = nodeName;
    }

    private NodePatch(NodeDocument node) {
        this(node.name());
        metadata.put("resourceVersion", node.resourceVersion());
    }

    /** This applies to any version of the Node, since it depends on nothing in it. */
    public static NodePatch annotating(String nodeName, String annotation, @Nullable String value) {
        NodePatch result = new NodePatch(nodeName);
        result.annotate(annotation, value);
        return result;
    }

    /** The one write that carries out a plan; empty if the Node is already as the plan has it. */
    public static Optional<NodePatch> of(NodeDocument node, Plan plan) {
        NodePatch patch = of(node, plan.changes());
        // A repair leaves the ledger as it is, so it need not wait for that to be encoded and compared. An empty ledger
        // may stand for damaged text, which does have to be replaced.
        if (plan.ledger().entries().isEmpty()
                || !plan.ledger().equals(node.state().ledger())) {
            patch.updateAnnotation(node, LedgerCodec.ANNOTATION, stored -> LedgerCodec.encode(plan.ledger(), stored));
            patch.updateAnnotation(
                    node, LedgerCodec.OWNED_ANNOTATION, stored -> LedgerCodec.encodeOwned(plan.ledger(), stored));
        }
        boolean marks = !plan.ledger().newer() && patch.followLedger(node, plan.ledger());
        return plan.changes().isEmpty() && !patch.changesLedger() && !marks ? Optional.empty() : Optional.of(patch);
    }

    /** The label alone, for a Node whose annotations have no room for the record of its wait. */
    public static NodePatch markingAsWaiting(NodeDocument node) {
        NodePatch patch = new NodePatch(node);
        patch.label(Waiting.LABEL, "true");
        return patch;
    }

    /** Keeps Rolecall's own labels in step with the ledger, and removes an approval that fits no plan. It tells whether any was due. */
    private boolean followLedger(NodeDocument node, Ledger ledger) {
        Collection<Waiting> plans = ledger.waiting().values();
        boolean waitingDiffers = plans.isEmpty() == node.hasWaitingLabel();
        if (waitingDiffers) {
            label(Waiting.LABEL, plans.isEmpty() ? null : "true");
        }
        String disrupted = HistoryCodec.label(ledger.lastCounted());
        boolean disruptedDiffers = !Objects.equals(disrupted, node.disruptedLabel());
        if (disruptedDiffers) {
            label(History.DISRUPTED_LABEL, disrupted);
        }
        boolean spent =
                node.annotation(Instructions.APPROVED) != null && plans.stream().noneMatch(node.state()::approves);
        if (spent) {
            annotate(Instructions.APPROVED, null);
        }
        return waitingDiffers || disruptedDiffers || spent;
    }

    private void label(Key.Label label, @Nullable String value) {
        metadata.withObjectProperty("labels").put(label.name(), value);
    }

    private void updateAnnotation(NodeDocument node, String name, UnaryOperator<@Nullable String> update) {
        String stored = node.annotation(name);
        String updated = update.apply(stored);
        if (!Objects.equals(updated, stored)) {
            annotate(name, updated);
        }
    }

    /** Whether it alters either of the annotations that hold the ledger. */
    public boolean changesLedger() {
        JsonNode annotations = metadata.path("annotations");
        return annotations.has(LedgerCodec.ANNOTATION) || annotations.has(LedgerCodec.OWNED_ANNOTATION);
    }

    /** A change to a Node's metadata that the admission policy forbids whatever the permit says. For dry runs only. */
    public static NodePatch addingFinalizer(NodeDocument node) {
        NodePatch result = new NodePatch(node.name());
        result.metadata.putArray("finalizers").add("rolecall.invalid/policy-check");
        return result;
    }

    /** A change to a Node's spec that the admission policy forbids whatever the permit says. For dry runs only. */
    public static NodePatch togglingCordon(NodeDocument node) {
        NodePatch result = new NodePatch(node.name());
        result.patch.putObject("spec").put("unschedulable", !node.isCordoned());
        return result;
    }

    /** The changes alone, with no record of them. This is for dry runs. */
    public static NodePatch of(NodeDocument node, List<Change> changes) {
        NodePatch result = new NodePatch(node);
        for (Change change : changes) {
            result.changed.add(change.key());
            switch (change.key()) {
                case Key.Label label -> result.label(label, change.after());
                case Key.Taint taint -> result.taints.put(taint, change);
                case Key.Annotation annotation -> result.annotate(annotation.name(), change.after());
            }
        }
        if (!result.taints.isEmpty()) {
            replaceTaints(
                    node,
                    new LinkedHashMap<>(result.taints),
                    result.patch.putObject("spec").putArray("taints"));
        }
        return result;
    }

    /** Sets an annotation too, or removes it if the value is null. */
    public NodePatch annotate(String name, @Nullable String value) {
        metadata.withObjectProperty("annotations").put(name, value);
        return this;
    }

    /** A patch can only replace the whole list of taints, so other writers' taints are sent back exactly as they came. */
    private static void replaceTaints(NodeDocument node, Map<Key.Taint, Change> changes, ArrayNode list) {
        for (JsonNode taint : node.taints()) {
            Change change = NodeDocument.keyOf(taint).map(changes::remove).orElse(null);
            if (change == null) {
                list.add(taint);
            } else if (change.after() != null) {
                list.add(((ObjectNode) taint.deepCopy()).put("value", change.after()));
            }
        }
        changes.forEach((taint, change) -> {
            if (change.after() != null) {
                list.add(json(taint, change));
            }
        });
    }

    static JsonNode json(Key.Taint taint, Change change) {
        return Json.object()
                .put("key", taint.name())
                .put("value", change.after())
                .put("effect", taint.effect().id());
    }

    /**
     * The patch to send after this many in a row have met a conflict. A kubelet can change its Node's version as fast as it likes. So
     * after one conflict, the patch needs only what the plan read to be unchanged. The kubelet may be able to change some of that
     * too, so after several it needs only Rolecall's own record.
     *
     * @param node the copy that the patch was made from
     * @param labelsRead the labels that the rules read
     */
    public NodePatch afterConflicts(int conflicts, NodeDocument node, Set<String> labelsRead) {
        if (conflicts == 0) {
            return this;
        }
        Set<Key> read = new TreeSet<>(changed);
        read.addAll(node.state().ledger().entries().keySet());
        labelsRead.forEach(name -> read.add(new Key.Label(name)));
        NodePatch result = new NodePatch(nodeName);
        result.narrowed =
                JsonPatch.of(node, metadata, taints, conflicts < CONFLICTS_BEFORE_RECORD_ALONE ? read : Set.of());
        return result;
    }

    String contentType() {
        return narrowed != null ? "application/json-patch+json" : "application/merge-patch+json";
    }

    public String nodeName() {
        return nodeName;
    }

    public String json() {
        return narrowed != null ? narrowed : Json.write(patch);
    }
}
