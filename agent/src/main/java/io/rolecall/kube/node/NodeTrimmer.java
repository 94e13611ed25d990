package io.rolecall.kube.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.UnsupportedNodeKind;
import io.rolecall.core.plan.LabelsRead;
import io.rolecall.core.plan.Needs;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Cuts a Node down to what a plan with these rules depends on, so that thousands fit in a small heap. Taints stay exactly as
 * they came, since a patch has to send them all back.
 */
public final class NodeTrimmer {

    private static final List<String> SPEC = List.of("providerID", "taints", "unschedulable");

    private final RuleSet rules;
    private final Predicate<String> isLabelRead;

    public NodeTrimmer(RuleSet rules) {
        this.rules = rules;
        LabelsRead byRules = LabelsRead.of(rules);
        Set<String> ofKinds = Set.copyOf(UnsupportedNodeKind.labels());
        isLabelRead = name -> byRules.includes(name) || ofKinds.contains(name);
    }

    /** {@code earlier} is any earlier copy of the Node, whose ledger may not have to be parsed again. */
    public NodeDocument trim(NodeDocument node, @Nullable NodeDocument earlier) {
        if (node.unreadable().isPresent()) {
            return node;
        }
        Ledger ledger = node.ledger(earlier);
        Predicate<Key> needed = Needs.keys(rules, ledger, isLabelRead);
        ObjectNode metadata = only(node.metadata(), NodeDocument.IDENTITY);
        // A JSON patch has to know whether these are there at all.
        Stream.of("labels", "annotations").filter(node.metadata()::has).forEach(metadata::putObject);
        for (Map.Entry<String, JsonNode> label : node.metadata().path("labels").properties()) {
            if (needed.test(new Key.Label(label.getKey()))) {
                metadata.withObjectProperty("labels").set(label.getKey(), label.getValue());
            }
        }
        int omitted = 0;
        for (Map.Entry<String, JsonNode> annotation :
                node.metadata().path("annotations").properties()) {
            String name = annotation.getKey();
            if (name.startsWith(Key.Annotation.RESERVED_PREFIX) || needed.test(new Key.Annotation(name))) {
                metadata.withObjectProperty("annotations").set(name, annotation.getValue());
            } else if (!rules.permit().annotations().isEmpty()) {
                omitted += name.length() + annotation.getValue().stringValue("").getBytes(UTF_8).length;
            }
        }
        keepRivals(node, ledger, metadata);
        NodeDocument trimmed = new NodeDocument(metadata, only(node.spec(), SPEC), ledger, omitted);
        return earlier != null && trimmed.plansTheSameAs(earlier) ? trimmed.sharingPartsOf(earlier) : trimmed;
    }

    /** Of {@code managedFields}, only who else has set a key that is on record is kept, to be named if there is a fight. */
    private static void keepRivals(NodeDocument node, Ledger ledger, ObjectNode metadata) {
        for (Key key : ledger.entries().keySet()) {
            node.otherWriterOf(key)
                    .ifPresent(writer -> metadata.withArrayProperty("managedFields")
                            .addObject()
                            .put("manager", writer)
                            .withObject(NodeDocument.managedField(key)));
        }
    }

    private static ObjectNode only(JsonNode object, List<String> fields) {
        ObjectNode kept = Json.object();
        fields.stream().filter(object::has).forEach(field -> kept.set(field, object.get(field)));
        return kept;
    }
}
