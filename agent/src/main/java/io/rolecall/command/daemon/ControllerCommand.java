package io.rolecall.command.daemon;

import io.rolecall.cli.SelectorOption;
import io.rolecall.cli.Terminal;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.daemon.Mode;
import io.rolecall.process.UsageException;
import org.slf4j.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "controller",
        description =
                "Run the controller: keep every node's labels and taints as the rules have them, with facts from the cloud's API.",
        footer = {
            "  rolecall controller --config /etc/rolecall/rolecall.yaml",
            "  rolecall controller --once --dry-run -l pool=gpu"
        })
public final class ControllerCommand extends DaemonCommand {
    @Mixin
    final SelectorOption nodes = new SelectorOption();

    @Option(names = "--no-leader-election", description = "Work at once, without holding the Lease.")
    boolean noLeaderElection;

    @Option(names = "--concurrency", paramLabel = "N", description = "How many Nodes to work on at once. Default: 16.")
    String concurrency = "16";

    public ControllerCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws InterruptedException {

        if (session.nodeFlag().isPresent()) {
            throw new UsageException("the controller serves many Nodes; to choose some, use -l in place of --node");
        }
        RulesFile file = rules.loadFile().forController();
        if (!concurrency.matches("[1-9][0-9]?")) {
            throw new UsageException("--concurrency is " + Text.quote(concurrency) + "; give a number from 1 to 99");
        }
        Mode mode = new Mode.Controller(
                nodes.selector(),
                !noLeaderElection,
                Integer.parseInt(concurrency),
                file.verifier(),
                file.controller().refresh());
        return runDaemon(mode, file, "the controller");
    }

    @Override
    void logStart(Logger log, String subject, RulesFile file) {
        super.logStart(log, subject, file);
        log.info("its heap may grow to {} MiB", Math.round(Runtime.getRuntime().maxMemory() / (1024.0 * 1024)));
    }
}
