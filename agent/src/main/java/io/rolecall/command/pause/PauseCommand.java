package io.rolecall.command.pause;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.bulk.AnnotatingCommand;
import io.rolecall.cli.bulk.Annotator;
import io.rolecall.core.Text;
import io.rolecall.core.node.Instructions;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.node.Nodes;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "pause",
        description =
                "Have Rolecall leave nodes alone: it changes and repairs nothing there. Nodes that are still gated, or join later, are served. Give --all, -l or --node.",
        footer = {"  rolecall pause --all --reason 'the role tags are wrong'", "  rolecall pause --node ip-10-0-1-5"})
public final class PauseCommand extends AnnotatingCommand {
    private static final String DEFAULT_REASON = "rolecall pause was run";
    private static final int MAX_REASON = 500;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever sees the pause in status.")
    Optional<String> reason = Optional.empty();

    public PauseCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run(ApiServer cluster, Optional<String> only) throws IOException, InterruptedException {
        String text = reason.orElse(DEFAULT_REASON);
        if (text.length() > MAX_REASON) {
            throw new UsageException("--reason has " + text.length() + " characters; give at most " + MAX_REASON);
        }
        NavigableMap<String, Optional<String>> nodes = pauses(cluster, only);
        // Freezing the fleet must not hide why somebody has taken one node out.
        boolean rewords = only.isPresent() && reason.isPresent();
        List<String> already = nodes.entrySet().stream()
                .filter(node -> node.getValue().isPresent() && !rewords)
                .map(Map.Entry::getKey)
                .toList();
        if (!already.isEmpty()) {
            printer.line(Text.nodes(already) + " paused already, and left with the earlier reason.");
        }
        already.forEach(nodes::remove);
        nodes.replaceAll((_, _) -> Optional.of(text));
        Annotator annotator = new Annotator(
                new Nodes(cluster),
                Instructions.PAUSED,
                node -> node.instructions().pause().isPresent()
                        ? Optional.empty()
                        : Optional.of("a webhook has removed the annotation"),
                printer);
        return nodes.isEmpty() ? ExitCode.DONE : write(annotator, "paused", nodes);
    }
}
