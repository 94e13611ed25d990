package io.rolecall.cli;

import io.rolecall.cluster.ListedNodes;
import io.rolecall.core.Text;
import io.rolecall.core.node.Problem;
import io.rolecall.kube.client.ApiException;
import io.rolecall.process.UsageException;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags {@code --all} and {@code -l}, with which a command covers many Nodes. */
public final class FleetOptions extends SelectorOption {
    @Option(names = "--all", description = "Every Node.")
    boolean all;

    private final Session session;
    private boolean leftOut;

    public FleetOptions(Session session) {
        this.session = session;
    }

    /** As in kubectl, a selector needs no {@code --all}. */
    public boolean isChosen() {
        boolean chosen = all || !selector.isEmpty();
        if (chosen && session.nodeFlag().isPresent()) {
            throw new UsageException("give either --node NAME or --all and -l, not both");
        }
        return chosen;
    }

    /** For a command that writes, and so assumes nothing. It gives the Node that {@code --node} names, if that is the choice. */
    public Optional<String> requireChoice() {
        if (!isChosen() && session.nodeFlag().isEmpty()) {
            throw new UsageException("give either --node NAME or --all, or -l SELECTOR for some of the Nodes");
        }
        return session.nodeFlag();
    }

    public String describeEmptiness() {
        return selector.isEmpty() ? "the cluster has no Nodes" : "no Node matches " + Text.quote(selector);
    }

    /** Whether a list has had to leave out a Node that could not be read. The command goes on, and then fails. */
    public boolean leftOutANode() {
        return leftOut;
    }

    public void leaveOut(String name, Problem problem) {
        session.printer().say(name + ": " + problem.message());
        leftOut = true;
    }

    public ListedNodes list() throws ApiException {
        ListedNodes listed = ListedNodes.list(session.cluster(), selector, session.printer());
        listed.unreadable().forEach(this::leaveOut);
        if (listed.nodes().isEmpty() && !leftOut) {
            session.printer().say(describeEmptiness());
        }
        return listed;
    }

    /** The list, if it is of the whole cluster. */
    public Optional<ListedNodes> ifWhole(ListedNodes listed) {
        return selector.isEmpty() ? Optional.of(listed) : Optional.empty();
    }
}
