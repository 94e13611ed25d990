package io.rolecall.command.doctor;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.OutputFormat;
import io.rolecall.cli.RulesOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cluster.Installation;
import io.rolecall.config.RulesFile;
import io.rolecall.kube.client.ApiException;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description =
                "Say whether an install with these values or rules will work on the cluster or, with --installed, why it does not. It writes nothing, and exits with 1 if a check fails.",
        footer = {
            "  rolecall doctor --config rolecall.yaml",
            "  rolecall doctor --values values.yaml -n rolecall -o json",
            "  rolecall doctor --installed"
        })
public final class DoctorCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            description = "Default: text.")
    OutputFormat format = OutputFormat.TEXT;

    @Mixin
    final RulesOptions rules = new RulesOptions(session, true);

    public DoctorCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException {
        boolean json = format == OutputFormat.JSON;
        if (session.nodeFlag().isPresent()) {
            throw new UsageException("doctor examines the whole cluster; leave out --node");
        }
        RulesFile file = rules.loadNotingBuiltIn();
        Optional<Installation> installed = rules.installation();
        Setup setup = installed.isPresent()
                ? setupOf(installed.get(), file)
                : Setup.ofValues(rules.namespace(), file, rules.valuesPath());
        List<Check> checks = Doctor.examine(setup, session.cluster(), session.clouds(file), printer);
        DoctorReport report = new DoctorReport(checks, printer);
        if (json) {
            report.printJson();
        } else {
            report.printText();
        }
        return checks.stream().anyMatch(check -> check.result() == Check.Result.FAIL) ? ExitCode.FAILED : ExitCode.DONE;
    }

    private Setup setupOf(Installation installed, RulesFile file) throws ApiException {
        String account = requireNonNullElse(installed.pod().spec().getServiceAccountName(), "default");
        return Setup.ofInstalled(
                installed, file, new Inspector(session.cluster()).annotationsOfAccount(installed.namespace(), account));
    }
}
