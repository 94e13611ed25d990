package io.rolecall.cli;

import io.rolecall.config.RulesFile;
import io.rolecall.process.UsageException;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags that name a file of rules. */
public class RulesFileOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            order = Session.LAST - 2,
            description =
                    "The rules file. Default: ROLECALL_CONFIG, then the built-in one, which makes the tag node-role a role.")
    Optional<Path> config = Optional.empty();

    @Option(
            names = "--values",
            paramLabel = "FILE",
            order = Session.LAST - 1,
            description = "A Helm values file, whose rules are read as the chart would. In place of --config.")
    Optional<Path> values = Optional.empty();

    final Session session;

    public RulesFileOptions(Session session) {
        this.session = session;
    }

    /** The chart sets the variable, so that a command run in an agent's pod sees that agent's rules. */
    public Optional<Path> path() {
        return values.or(() -> config)
                .or(() -> session.environment().get("ROLECALL_CONFIG").map(Path::of));
    }

    public Optional<Path> valuesPath() {
        return values;
    }

    public boolean namesAFile() {
        return config.isPresent() || values.isPresent();
    }

    public RulesFile loadFile() {
        if (values.isPresent() && config.isPresent()) {
            throw new UsageException("give either --config or --values, not both");
        }
        return values.map(RulesFile::loadValues)
                .or(() -> path().map(RulesFile::load))
                .orElseGet(RulesFile::builtIn);
    }
}
