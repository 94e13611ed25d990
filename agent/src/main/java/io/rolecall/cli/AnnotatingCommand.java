package io.rolecall.cli;

import io.rolecall.cli.output.ProgressLine;
import io.rolecall.cli.report.ChangesText;
import io.rolecall.core.Text;
import io.rolecall.core.node.Instructions;
import io.rolecall.fleet.Annotator;
import io.rolecall.kube.ApiServer;
import io.rolecall.kube.NodeDocument;
import io.rolecall.kube.Nodes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A command that tells Rolecall something through an annotation on the chosen Nodes, and so needs nothing but a kubeconfig. */
abstract class AnnotatingCommand extends Subcommand {
    final ProgressLine progress = new ProgressLine(printer);
    final FleetOptions fleet = new FleetOptions(flags, "Every node. Give this, -l or --node.");
    final BooleanSupplier dryRun = flags.toggle("--dry-run", "Show what would be done, and write nothing.");
    final CommonOptions common = CommonOptions.withoutRules(flags, terminal);

    AnnotatingCommand(Terminal terminal, String name, String description, String... examples) {
        super(terminal, name, description, examples);
    }

    /** {@code only} is the Node that {@code --node} names. */
    abstract int run(ApiServer cluster, Optional<String> only) throws IOException, InterruptedException;

    /** The Node that {@code --node} names. It fails unless the flags choose some Nodes. */
    Optional<String> chosenNode() {
        return fleet.requireChoice(common);
    }

    @Override
    public final Integer call() throws IOException, InterruptedException {
        Optional<String> only = chosenNode();
        try (ApiServer cluster = common.cluster();
                progress) {
            int exitCode = run(cluster, only);
            return fleet.leftOutANode() ? Cli.FAILED : exitCode;
        }
    }

    /**
     * Writes the values, unless this is a dry run, says how it went and gives the exit code.
     *
     * @param verb what is done to each Node, in its past participle, such as "paused"
     */
    final int write(Annotator annotator, String verb, Map<String, Optional<String>> values)
            throws InterruptedException {
        progress.close();
        if (dryRun.getAsBoolean()) {
            printer.line(ChangesText.nodes(List.copyOf(values.keySet())) + " would be " + verb + ".");
            return Cli.DONE;
        }
        Annotator.Result result = annotator.write("Nodes " + verb, values);
        progress.close();
        Map<String, List<String>> namesByReason = new LinkedHashMap<>();
        // The apiserver's messages name their Node, and would otherwise all differ.
        result.failures()
                .forEach((name, reason) -> namesByReason
                        .computeIfAbsent(reason.replace('"' + name + '"', "..."), _ -> new ArrayList<>())
                        .add(name));
        namesByReason.forEach(
                (reason, names) -> printer.say(ChangesText.nodes(names) + " not " + verb + ": " + reason));
        printer.line(result.written().size() + " of " + Text.count(values.size(), "node") + " " + verb + ".");
        return result.failures().isEmpty() ? Cli.DONE : Cli.FAILED;
    }

    /** The reason of each chosen Node's pause, if it has one. */
    final NavigableMap<String, Optional<String>> pauses(ApiServer cluster, Optional<String> only) throws IOException {
        NavigableMap<String, Optional<String>> pauses = new TreeMap<>();
        Consumer<NodeDocument> note = node -> {
            node.unreadable()
                    .ifPresentOrElse(
                            problem -> fleet.leaveOut(node.name(), problem, progress, printer),
                            () -> pauses.put(node.name(), Optional.ofNullable(node.annotation(Instructions.PAUSED))));
            progress.update("Listing Nodes", pauses.size());
        };
        if (only.isPresent()) {
            note.accept(CommonOptions.fetch(cluster, only.get()));
        } else {
            new Nodes(cluster).forEachMetadata(fleet.selector(), note);
        }
        progress.close();
        if (pauses.isEmpty() && !fleet.leftOutANode()) {
            throw new IOException(fleet.describeEmptiness());
        }
        return pauses;
    }
}
