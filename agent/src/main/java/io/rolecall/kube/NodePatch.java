package io.rolecall.kube;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.plan.Plan;
import io.rolecall.support.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A JSON merge patch that applies only to the version of the Node that it was made from. */
public final class NodePatch {
    private final String nodeName;
    private final ObjectNode patch = Json.object();
    private final ObjectNode metadata = patch.putObject("metadata");

    private NodePatch(NodeDocument node) {
        nodeName = node.state().name();
        metadata.put("resourceVersion", node.resourceVersion());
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
        return plan.changes().isEmpty() && !patch.changesLedger() ? Optional.empty() : Optional.of(patch);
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
        NodePatch result = new NodePatch(node);
        result.metadata.putArray("finalizers").add("rolecall.invalid/policy-check");
        return result;
    }

    /** A change to a Node's spec that the admission policy forbids whatever the permit says. For dry runs only. */
    public static NodePatch togglingCordon(NodeDocument node) {
        NodePatch result = new NodePatch(node);
        result.patch.putObject("spec").put("unschedulable", !node.isCordoned());
        return result;
    }

    /** The changes alone, with no record of them. This is for dry runs, and for lifting the gate by itself. */
    public static NodePatch of(NodeDocument node, List<Change> changes) {
        NodePatch result = new NodePatch(node);
        Map<Key.Taint, Change> taints = new LinkedHashMap<>();
        for (Change change : changes) {
            switch (change.key()) {
                case Key.Label label ->
                    result.metadata.withObjectProperty("labels").put(label.name(), change.after());
                case Key.Taint taint -> taints.put(taint, change);
                case Key.Annotation annotation -> result.annotate(annotation.name(), change.after());
            }
        }
        if (!taints.isEmpty()) {
            replaceTaints(node, taints, result.patch.putObject("spec").putArray("taints"));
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
                list.addObject()
                        .put("key", taint.name())
                        .put("value", change.after())
                        .put("effect", taint.effect().id());
            }
        });
    }

    public String nodeName() {
        return nodeName;
    }

    public String json() {
        return Json.write(patch);
    }
}
