package io.rolecall.command.daemon;

import io.rolecall.cli.Terminal;
import io.rolecall.config.RulesFile;
import io.rolecall.daemon.Mode;
import io.rolecall.process.UsageException;
import picocli.CommandLine.Command;

@Command(
        name = "run",
        description = "Run the agent: keep this node's labels and taints as the rules have them.",
        footer = {
            "  rolecall run --config /etc/rolecall/rolecall.yaml",
            "  rolecall run --once --dry-run --node ip-10-0-1-5"
        })
public final class RunCommand extends DaemonCommand {
    public RunCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws InterruptedException {
        RulesFile file = rules.loadFile();
        String node = session.nodeName()
                .orElseThrow(() -> new UsageException(
                        "the Node's name is not known; give --node, or set NODE_NAME from spec.nodeName"));
        return runDaemon(new Mode.Agent(node), file, "on Node " + node);
    }
}
