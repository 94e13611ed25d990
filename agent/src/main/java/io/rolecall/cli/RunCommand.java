package io.rolecall.cli;

import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.Agent;
import io.rolecall.daemon.AgentOptions;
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

final class RunCommand extends Subcommand {
    private static final int PORT = 9790;

    private final BooleanSupplier once = flags.toggle("--once", "Exit as soon as the node is right.");
    private final BooleanSupplier dryRun = flags.toggle("--dry-run", "Log the changes, and write nothing.");
    private final Supplier<Optional<String>> listen = flags.text(
            "--listen", "HOST:PORT", "Where to serve probes and metrics. Default: :9790, or nowhere with --once.");
    private final Supplier<String> logFormat = flags.choice(List.of("--log-format"), "text", "json");
    private final Supplier<Duration> resync =
            flags.duration("--resync", "5m", "How long a watch runs before the Node is read afresh.");
    private final Supplier<Duration> stuckAfter =
            flags.duration("--stuck-after", "2m", "How long the loop may make no progress before /healthz fails.");
    private final BooleanSupplier noPolicyCheck =
            flags.toggle("--no-policy-check", "Do not check that the admission policy is in force.");
    private final InstanceOption instance = new InstanceOption(flags, terminal, "ROLECALL_INSTANCE, then rolecall");
    private final CommonOptions common = new CommonOptions(flags, terminal);

    RunCommand(Terminal terminal) {
        super(
                terminal,
                "run",
                "Run the agent: keep this node's labels and taints as the rules have them.",
                "rolecall run --config /etc/rolecall/rolecall.yaml",
                "rolecall run --once --dry-run --node ip-10-0-1-5");
    }

    @Override
    public Integer call() throws InterruptedException {
        LogSetup.use(logFormat.get().equals("json") ? LogFormat.JSON : LogFormat.TEXT);
        RulesFile file = common.rules();
        String node = common.nodeName()
                .orElseThrow(() -> new UsageException(
                        "the Node's name is not known; give --node, or set NODE_NAME from spec.nodeName"));
        AgentOptions options = new AgentOptions(
                node,
                once.getAsBoolean(),
                dryRun.getAsBoolean(),
                address(),
                resync.get(),
                stuckAfter.get(),
                !noPolicyCheck.getAsBoolean());
        if (options.once()) {
            // A run that is stopped before the node is right has failed, so it keeps the JVM's own exit code.
            runAgent(options, file);
        } else {
            GracefulStop.run(() -> runAgent(options, file));
        }
        return Cli.DONE;
    }

    private void runAgent(AgentOptions options, RulesFile file) throws InterruptedException {
        RuleSet rules = file.rules().withInstance(instance.own().orElse(RuleSet.DEFAULT_INSTANCE));
        try (Clouds clouds = new Clouds(file.cloud(), terminal.environment(), Clocks.system());
                ApiServer api = common.cluster();
                Agent agent = new Agent(options, rules, clouds, api)) {
            Logger log = LoggerFactory.getLogger(RunCommand.class);
            log.info(
                    "starting on Node {} with {} rule(s){}",
                    options.nodeName(),
                    file.rules().rules().size(),
                    options.dryRun() ? ", as a dry run" : "");
            file.warnings().forEach(warning -> log.warn("{}", warning));
            agent.run();
        }
    }

    private Optional<InetSocketAddress> address() {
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
