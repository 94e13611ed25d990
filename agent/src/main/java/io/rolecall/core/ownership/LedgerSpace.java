package io.rolecall.core.ownership;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.node.Key;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the room that the ledger and the rules' annotations take, so that a plan never asks for more than a Node has. */
public final class LedgerSpace {
    /** Kubernetes' limit on all the annotations of an object together. */
    private static final int NODE_ANNOTATION_BYTES = 256 * 1024;

    /** The share of the ledger that annotations may take, which leaves the rest for labels and taints. */
    private static final int ANNOTATION_ENTRY_BYTES = 64 * 1024;

    /** Kept free for the problems. */
    private static final int RESERVED_BYTES = 20 * 1024;

    private int ledgerBytes;
    private int annotationEntryBytes;
    private int annotationBytes;

    public LedgerSpace(NodeState node, Map<Key, Ledger.Entry> entries) {
        annotationBytes = node.omittedAnnotationBytes();
        entries.forEach((key, entry) -> add(key, entry.bytes(key), 0));
        node.values().forEach((key, value) -> add(key, 0, valueBytes(key, value)));
    }

    /** Whether the key's entry may grow by this much, and its value go from one to the other. */
    public boolean hasRoom(Key key, int entryGrowth, @Nullable String before, @Nullable String after) {
        if (entryGrowth <= 0) {
            return true;
        }
        int ledger = ledgerBytes + entryGrowth;
        // The owned list repeats part of each entry.
        int record = ledger + Math.min(ledger, Ledger.MAX_OWNED_BYTES) + RESERVED_BYTES;
        return ledger <= Ledger.MAX_ENTRY_BYTES
                && (!(key instanceof Key.Annotation)
                        || (annotationEntryBytes + entryGrowth <= ANNOTATION_ENTRY_BYTES
                                && annotationBytes + valueBytes(key, after) - valueBytes(key, before) + record
                                        <= NODE_ANNOTATION_BYTES));
    }

    public void take(Key key, int entryGrowth, @Nullable String before, @Nullable String after) {
        add(key, entryGrowth, valueBytes(key, after) - valueBytes(key, before));
    }

    private void add(Key key, int entryBytes, int valueBytes) {
        ledgerBytes += entryBytes;
        annotationEntryBytes += key instanceof Key.Annotation ? entryBytes : 0;
        annotationBytes += valueBytes;
    }

    private static int valueBytes(Key key, @Nullable String value) {
        return value == null || !(key instanceof Key.Annotation)
                ? 0
                : key.name().length() + value.getBytes(UTF_8).length;
    }
}
