package io.rolecall.cli;

import io.rolecall.cloud.FleetCollector;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.daemon.Controller;
import io.rolecall.daemon.ControllerOptions;
import io.rolecall.support.UsageException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

final class ControllerCommand extends DaemonCommand {
    private static final String DEFAULT_CONCURRENCY = "16";

    private final Supplier<String> selector = flags.selector();
    private final BooleanSupplier noLeaderElection =
            flags.toggle("--no-leader-election", "Work at once, without holding the Lease.");
    private final Supplier<Optional<String>> concurrency = flags.text(
            "--concurrency", "N", "How many Nodes to work on at once. Default: " + DEFAULT_CONCURRENCY + ".");
    private final CommonOptions common = new CommonOptions(flags, terminal);

    ControllerCommand(Terminal terminal) {
        super(
                terminal,
                "controller",
                "every node",
                "How long one watch runs, which is the longest that one can stay silent unnoticed.",
                "Run the controller: keep every node's labels and taints as the rules have them, with facts from the cloud's API.",
                "rolecall controller --config /etc/rolecall/rolecall.yaml",
                "rolecall controller --once --dry-run -l pool=gpu");
    }

    @Override
    public Integer call() throws InterruptedException {

        if (common.nodeFlag().isPresent()) {
            throw new UsageException("the controller serves many Nodes; to choose some, use -l in place of --node");
        }
        RulesFile file = common.rules().forController();
        ControllerOptions options = new ControllerOptions(
                selector.get(),
                once.getAsBoolean(),
                dryRun.getAsBoolean(),
                address(),
                resync.get(),
                stuckAfter.get(),
                !noPolicyCheck.getAsBoolean(),
                !noLeaderElection.getAsBoolean(),
                concurrency());
        run(common, file, (rules, clouds, api) -> {
            FleetCollector.Settings reading = new FleetCollector.Settings(
                    rules, file.verifier(), file.controller().refresh(), clouds::cloudOf);
            try (Controller controller = new Controller(options, reading, clouds, api)) {
                logStart("the controller", file);
                LoggerFactory.getLogger(ControllerCommand.class)
                        .info(
                                "its heap may grow to {} MiB",
                                Math.round(Runtime.getRuntime().maxMemory() / (1024.0 * 1024)));
                controller.run();
            }
        });
        return Cli.DONE;
    }

    private int concurrency() {
        String text = concurrency.get().orElse(DEFAULT_CONCURRENCY);
        if (!text.matches("[1-9][0-9]?")) {
            throw new UsageException("--concurrency is " + Text.quote(text) + "; give a number from 1 to 99");
        }
        return Integer.parseInt(text);
    }
}
