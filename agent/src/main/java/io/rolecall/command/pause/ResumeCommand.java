package io.rolecall.command.pause;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.bulk.AnnotatingCommand;
import io.rolecall.cli.bulk.Annotator;
import io.rolecall.core.Text;
import io.rolecall.core.node.Instructions;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.node.Nodes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "resume",
        description = "End a pause. Rolecall then repairs what has been changed meanwhile. Give --all, -l or --node.",
        footer = {"  rolecall resume --all --reason 'the role tags are wrong'", "  rolecall resume --node ip-10-0-1-5"})
public final class ResumeCommand extends AnnotatingCommand {
    @Option(
            names = "--reason",
            paramLabel = "TEXT",
            description = "Only the nodes that were paused for exactly this reason.")
    Optional<String> reason = Optional.empty();

    public ResumeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run(ApiServer cluster, Optional<String> only) throws IOException, InterruptedException {
        NavigableMap<String, Optional<String>> nodes = pauses(cluster, only);
        nodes.values().removeIf(Optional::isEmpty);
        if (nodes.isEmpty()) {
            printer.line("No chosen node is paused.");
            return ExitCode.DONE;
        }
        if (reason.isPresent() && !nodes.containsValue(reason)) {
            printer.say("no chosen node is paused for the reason " + Text.quote(reason.get()));
            describe(nodes).forEach(line -> printer.say("still paused: " + line));
            return ExitCode.FAILED;
        }
        nodes.values().removeIf(pause -> reason.isPresent() && !pause.equals(reason));
        describe(nodes).forEach(line -> printer.line("Resuming " + line));
        nodes.replaceAll((_, _) -> Optional.empty());
        Annotator annotator = new Annotator(
                new Nodes(cluster),
                Instructions.PAUSED,
                node -> node.instructions().pause().map(_ -> "a webhook has put the annotation back"),
                printer);
        return write(annotator, "resumed", nodes);
    }

    /** A line for each reason. */
    private static List<String> describe(Map<String, Optional<String>> pauses) {
        Map<String, List<String>> namesByReason = new TreeMap<>();
        pauses.forEach((name, pause) -> namesByReason
                .computeIfAbsent(pause.orElseThrow(), _ -> new ArrayList<>())
                .add(name));
        return namesByReason.entrySet().stream()
                .map(each -> Text.nodes(each.getValue()) + ", with the reason " + Text.quote(each.getKey()))
                .toList();
    }
}
