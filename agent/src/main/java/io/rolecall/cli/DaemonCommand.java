package io.rolecall.cli;

import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.GracefulStop;
import io.rolecall.kube.ApiServer;
import io.rolecall.logging.LogFormat;
import io.rolecall.logging.LogSetup;
import io.rolecall.support.Clocks;
import io.rolecall.support.UsageException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What {@code run} and {@code controller} share: their flags, and how they start and stop. */
abstract class DaemonCommand extends Subcommand {
    private static final int PORT = 9790;

    final BooleanSupplier once;
    final BooleanSupplier dryRun;
    final Supplier<Duration> resync;
    final Supplier<Duration> stuckAfter;
    final BooleanSupplier noPolicyCheck;
    private final Supplier<Optional<String>> listen;
    private final Supplier<String> logFormat;
    private final InstallationOption installation;

    /** Builds a mode from what has been opened for it, and runs it. */
    interface Body {
        void run(RuleSet rules, Clouds clouds, ApiServer api) throws InterruptedException;
    }

    /** {@code subject} is, for the help, what the command looks after: "the node" or "every node". */
    DaemonCommand(
            Terminal terminal, String name, String subject, String resyncHelp, String description, String... examples) {
        super(terminal, name, description, examples);
        once = flags.toggle("--once", "Exit as soon as " + subject + " is right.");
        dryRun = flags.toggle("--dry-run", "Log the changes, and write nothing.");
        listen = flags.text(
                "--listen", "HOST:PORT", "Where to serve probes and metrics. Default: :9790, or nowhere with --once.");
        logFormat = flags.choice(List.of("--log-format"), "text", "json");
        resync = flags.duration("--resync", "5m", resyncHelp);
        stuckAfter =
                flags.duration("--stuck-after", "2m", "How long the loop may make no progress before /healthz fails.");
        noPolicyCheck = flags.toggle("--no-policy-check", "Do not check that the admission policy is in force.");
        installation = new InstallationOption(flags, terminal, "ROLECALL_INSTANCE, then rolecall");
    }

    final void run(CommonOptions common, RulesFile file, Body body) throws InterruptedException {
        LogSetup.use(logFormat.get().equals("json") ? LogFormat.JSON : LogFormat.TEXT);
        RuleSet rules = file.rules().withInstance(installation.own().orElse(RuleSet.DEFAULT_INSTANCE));
        GracefulStop.Work work = () -> {
            try (Clouds clouds = new Clouds(file.cloud(), environment, Clocks.system());
                    ApiServer api = common.ownCluster()) {
                body.run(rules, clouds, api);
            }
        };
        // With --once, a run that is stopped early has failed, so it keeps the runtime's own exit code.
        if (once.getAsBoolean()) {
            work.run();
        } else {
            GracefulStop.run(work);
        }
    }

    final void logStart(String what, RulesFile file) {
        Logger log = LoggerFactory.getLogger(getClass());
        log.info(
                "starting {} with {}{}",
                what,
                Text.count(file.rules().rules().size(), "rule"),
                dryRun.getAsBoolean() ? ", as a dry run" : "");
        file.warnings().forEach(warning -> log.warn("{}", warning));
    }

    final Optional<InetSocketAddress> address() {
        String given = listen.get().orElse(null);
        if (given == null) {
            return once.getAsBoolean() ? Optional.empty() : Optional.of(new InetSocketAddress(PORT));
        }
        int colon = given.lastIndexOf(':');
        String digits = given.substring(colon + 1);
        int port = colon >= 0 && digits.matches("[0-9]{1,5}") ? Integer.parseInt(digits) : -1;
        if (port >= 0 && port <= 0xffff) {
            InetSocketAddress address =
                    colon == 0 ? new InetSocketAddress(port) : new InetSocketAddress(given.substring(0, colon), port);
            if (!address.isUnresolved()) {
                return Optional.of(address);
            }
        }
        throw new UsageException("--listen is " + Text.quote(given) + "; give HOST:PORT, or :PORT for every address");
    }
}
