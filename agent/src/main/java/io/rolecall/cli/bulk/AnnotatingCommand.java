package io.rolecall.cli.bulk;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.FleetOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.core.Text;
import io.rolecall.core.node.Instructions;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.Nodes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that tells Rolecall something through an annotation on the chosen Nodes, and so needs nothing but a kubeconfig. */
public abstract class AnnotatingCommand extends Subcommand {
    @Mixin
    protected final FleetOptions fleet = new FleetOptions(session);

    @Option(names = "--dry-run", description = "Show what would be done, and write nothing.")
    protected boolean dryRun;

    protected AnnotatingCommand(Terminal terminal) {
        super(terminal);
    }

    /** {@code only} is the Node that {@code --node} names. */
    protected abstract int run(ApiServer cluster, Optional<String> only) throws IOException, InterruptedException;

    /** The Node that {@code --node} names. It fails unless the flags choose some Nodes. */
    protected Optional<String> chosenNode() {
        return fleet.requireChoice();
    }

    @Override
    protected final int run() throws IOException, InterruptedException {
        Optional<String> only = chosenNode();
        int exitCode = run(session.cluster(), only);
        return fleet.leftOutANode() ? ExitCode.FAILED : exitCode;
    }

    /**
     * Writes the values, unless this is a dry run, says how it went and gives the exit code.
     *
     * @param verb what is done to each Node, in its past participle, such as "paused"
     */
    protected final int write(Annotator annotator, String verb, Map<String, Optional<String>> values)
            throws InterruptedException {
        if (dryRun) {
            printer.line(Text.nodes(List.copyOf(values.keySet())) + " would be " + verb + ".");
            return ExitCode.DONE;
        }
        Annotator.Result result = annotator.write("Nodes " + verb, values);
        Map<String, List<String>> namesByReason = new LinkedHashMap<>();
        // The apiserver's messages name their Node, and would otherwise all differ.
        result.failures()
                .forEach((name, reason) -> namesByReason
                        .computeIfAbsent(reason.replace('"' + name + '"', "..."), _ -> new ArrayList<>())
                        .add(name));
        namesByReason.forEach((reason, names) -> printer.say(Text.nodes(names) + " not " + verb + ": " + reason));
        printer.line(result.written().size() + " of " + Text.count(values.size(), "node") + " " + verb + ".");
        return result.failures().isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
    }

    /** The reason of each chosen Node's pause, if it has one. */
    protected final NavigableMap<String, Optional<String>> pauses(ApiServer cluster, Optional<String> only)
            throws IOException {
        NavigableMap<String, Optional<String>> pauses = new TreeMap<>();
        Consumer<NodeDocument> note = node -> {
            node.unreadable()
                    .ifPresentOrElse(
                            problem -> fleet.leaveOut(node.name(), problem),
                            () -> pauses.put(node.name(), Optional.ofNullable(node.annotation(Instructions.PAUSED))));
            printer.update("Listing Nodes", pauses.size());
        };
        if (only.isPresent()) {
            note.accept(session.fetchNode(only.get()));
        } else {
            new Nodes(cluster).forEachMetadata(fleet.selector(), note);
        }
        if (pauses.isEmpty() && !fleet.leftOutANode()) {
            throw new IOException(fleet.describeEmptiness());
        }
        return pauses;
    }
}
