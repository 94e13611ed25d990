package io.rolecall.daemon.watch;

import io.rolecall.kube.node.NodeDocument;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The latest copy of each Node, from lists, watches and the replies to patches, which can arrive in any order. */
final class NodeCopies {
    /** {@code sequence} tells when the copy was stored, relative to {@link #mark}. */
    private record Copy(NodeDocument node, long sequence) {}

    private final NodeSelection selection;
    private final Consumer<String> onChange;
    private final Map<String, Copy> copies = new ConcurrentHashMap<>();
    private long sequence;

    /** {@code onChange} is given the name of each Node that arrives, goes, or changes in a way that bears on its plan. */
    NodeCopies(NodeSelection selection, Consumer<String> onChange) {
        this.selection = selection;
        this.onChange = onChange;
    }

    Optional<NodeDocument> get(String name) {
        return Optional.ofNullable(copies.get(name)).map(Copy::node);
    }

    List<NodeDocument> all() {
        return copies.values().stream().map(Copy::node).toList();
    }

    /** The first Nodes that pass the test. */
    List<NodeDocument> some(int atMost, Predicate<NodeDocument> test) {
        return copies.values().stream()
                .map(Copy::node)
                .filter(test)
                .limit(atMost)
                .toList();
    }

    int size() {
        return copies.size();
    }

    /** To be taken just before a read is sent, so that its answer can be told from anything that arrives meanwhile. */
    synchronized long mark() {
        return sequence;
    }

    /** Takes a copy from a watch, unless a newer one is stored. */
    synchronized void watched(NodeDocument seen) {
        if (get(seen.name()).map(stored -> stored.isOlderThan(seen)).orElse(true)) {
            store(seen);
        }
    }

    /** Takes the reply to a patch. It never brings back a Node that has been deleted since. */
    synchronized void patched(NodeDocument reply) {
        if (holds(reply)) {
            watched(reply);
        }
    }

    /** After a restore of etcd the true version is lower than the copy's, so a read replaces any copy from before it was sent. */
    synchronized void read(NodeDocument seen, long mark) {
        Copy stored = copies.get(seen.name());
        if (stored == null || stored.sequence() <= mark || stored.node().isOlderThan(seen)) {
            store(seen);
        }
    }

    /** Takes a read of one Node. Another Node of the same name may not match a label selector, so that is left to the watch. */
    synchronized void reread(String name, Optional<NodeDocument> found, long mark) {
        if (found.filter(node -> selection instanceof NodeSelection.Named || holds(node))
                .isPresent()) {
            read(found.get(), mark);
        } else {
            dropIfUnseenSince(name, mark);
        }
    }

    /** Drops the Nodes that a whole list has not had. */
    synchronized void listEnded(long mark) {
        List.copyOf(copies.keySet()).forEach(name -> dropIfUnseenSince(name, mark));
    }

    synchronized void deleted(NodeDocument last) {
        if (holds(last)) {
            copies.remove(last.name());
            onChange.accept(last.name());
        }
    }

    private boolean holds(NodeDocument node) {
        return get(node.name())
                .filter(stored -> stored.uid().equals(node.uid()))
                .isPresent();
    }

    private void dropIfUnseenSince(String name, long mark) {
        Copy stored = copies.get(name);
        if (stored != null && stored.sequence() <= mark) {
            deleted(stored.node());
        }
    }

    private void store(NodeDocument seen) {
        NodeDocument earlier = get(seen.name()).orElse(null);
        NodeDocument kept = selection.keep(seen, earlier);
        copies.put(seen.name(), new Copy(kept, ++sequence));
        if (earlier == null || !kept.plansTheSameAs(earlier)) {
            onChange.accept(seen.name());
        }
    }
}
