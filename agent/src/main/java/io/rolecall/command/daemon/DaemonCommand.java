package io.rolecall.command.daemon;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.InstallationName;
import io.rolecall.cli.RulesFileOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.Daemon;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.GracefulStop;
import io.rolecall.daemon.Mode;
import io.rolecall.logging.LogFormat;
import io.rolecall.logging.LogSetup;
import io.rolecall.process.UsageException;
import io.rolecall.process.Version;
import io.rolecall.time.Durations;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code run} and {@code controller} share: their flags, and how they start and stop. */
abstract class DaemonCommand extends Subcommand {
    private static final int PORT = 9790;

    @Option(names = "--once", description = "Exit as soon as every node that it serves is right.")
    boolean once;

    @Option(names = "--dry-run", description = "Log the changes, and write nothing.")
    boolean dryRun;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where to serve probes and metrics. Default: :9790, or nowhere with --once.")
    Optional<String> listen = Optional.empty();

    @Option(names = "--log-format", paramLabel = "text|json", description = "Default: text.")
    LogFormat logFormat = LogFormat.TEXT;

    @Option(
            names = "--resync",
            paramLabel = "DURATION",
            description =
                    "How long one watch runs, which is the longest that one can stay silent unnoticed. An agent then reads its Node afresh. Default: 5m.")
    String resync = "5m";

    @Option(
            names = "--stuck-after",
            paramLabel = "DURATION",
            description = "How long the loop may make no progress before /healthz fails. Default: 2m.")
    String stuckAfter = "2m";

    @Option(names = "--no-policy-check", description = "Do not check that the admission policy is in force.")
    boolean noPolicyCheck;

    @Option(
            names = "--instance",
            paramLabel = "NAME",
            converter = InstallationName.class,
            description = InstallationName.HELP + "ROLECALL_INSTANCE, then rolecall.")
    Optional<String> instance = Optional.empty();

    @Mixin
    final RulesFileOptions rules = new RulesFileOptions(session);

    DaemonCommand(Terminal terminal) {
        super(terminal);
    }

    /** {@code subject} follows "is starting" in the log's first line. {@code status} reads the version from that line. */
    final int runDaemon(Mode mode, RulesFile file, String subject) throws InterruptedException {
        DaemonOptions options = new DaemonOptions(
                mode,
                once,
                dryRun,
                address(),
                duration("--resync", resync),
                duration("--stuck-after", stuckAfter),
                !noPolicyCheck);
        String installation =
                InstallationName.orThePods(instance, session.environment()).orElse(RuleSet.DEFAULT_INSTALLATION);
        LogSetup.use(logFormat);
        GracefulStop.Work work = () -> {
            try (Daemon daemon = new Daemon(
                    options, file.rules().withInstallation(installation), session.clouds(file), session.ownCluster())) {
                logStart(LoggerFactory.getLogger(getClass()), subject, file);
                daemon.run();
            }
        };
        // With --once, a run that is stopped early has failed, so it keeps the runtime's own exit code.
        if (once) {
            work.run();
        } else {
            GracefulStop.run(work);
        }
        return ExitCode.DONE;
    }

    void logStart(Logger log, String subject, RulesFile file) {
        log.info(
                "Rolecall {} is starting {} with {}{}",
                Version.current(),
                subject,
                Text.count(file.rules().rules().size(), "rule"),
                dryRun ? ", as a dry run" : "");
        file.warnings().forEach(warning -> log.warn("{}", warning));
    }

    private static Duration duration(String flag, String text) {
        return Durations.parse(text)
                .filter(duration -> duration.toSeconds() >= 1)
                .orElseThrow(() -> new UsageException(
                        flag + " is " + Text.quote(text) + "; give a duration of 1s or more, such as 90s or 5m"));
    }

    private Optional<InetSocketAddress> address() {
        String given = listen.orElse(null);
        if (given == null) {
            return once ? Optional.empty() : Optional.of(new InetSocketAddress(PORT));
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
