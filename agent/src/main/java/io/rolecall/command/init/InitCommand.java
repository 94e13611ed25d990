package io.rolecall.command.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.rolecall.cli.ExitCode;
import io.rolecall.cli.FleetOptions;
import io.rolecall.cli.Subcommand;
import io.rolecall.cli.Terminal;
import io.rolecall.cli.facts.Snapshot;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cluster.Coverage;
import io.rolecall.cluster.ListedNodes;
import io.rolecall.config.RulesFile;
import io.rolecall.core.inference.Draft;
import io.rolecall.core.inference.Inference;
import io.rolecall.core.node.NodeState;
import io.rolecall.kube.client.ApiException;
import io.rolecall.net.Failures;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description =
                "Print a rules file that gives the Nodes the roles and role taints that they have now, and name the Nodes that differ from their pool. It only reads the cluster and the cloud. It looks at every Node unless -l is given.",
        footer = {"  rolecall init > rolecall.yaml", "  rolecall init --cases rolecall.cases.yaml > rolecall.yaml"})
public final class InitCommand extends Subcommand {
    @Option(
            names = "--facts",
            paramLabel = "FILE",
            description = "A snapshot from facts --all -o json, so that no cloud is asked.")
    Optional<Path> snapshot = Optional.empty();

    @Option(
            names = "--cases",
            paramLabel = "FILE",
            description = "Write a case for each kind of node to this file, for rolecall test.")
    Optional<Path> cases = Optional.empty();

    @Mixin
    final FleetOptions fleet = new FleetOptions(session);

    public InitCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected int run() throws IOException {
        if (session.nodeFlag().isPresent()) {
            throw new UsageException("init learns from many Nodes; leave out --node, or choose some with -l");
        }
        DraftNotes notes = new DraftNotes(printer);
        ListedNodes listed = fleet.list();
        List<NodeState> nodes =
                listed.nodes().stream().filter(Coverage.AGENTS::serves).toList();
        if (nodes.isEmpty()) {
            throw new IOException(
                    "there is no Node that Rolecall would serve, so there is nothing to draft rules from");
        }
        MachineReader reader = snapshot.isPresent()
                ? new MachineReader.OfSnapshot(new Snapshot(snapshot.orElseThrow()))
                : new MachineReader.OfClouds(session.environment(), printer);
        MachineInventory inventory = MachineInventory.read(reader, nodes, othersThan(listed));
        notes.printSurvey(inventory);
        Inference.Result result = inventory.draft();
        if (!(result instanceof Draft draft)) {
            notes.printFailure((Inference.NoDraft) result);
            return ExitCode.FAILED;
        }
        DraftYaml yaml = new DraftYaml(draft, reader.settingsFor(draft.variables(), inventory));
        Optional<String> obstacle = inventory.obstacleTo(draft.variables(), yaml.settings());
        if (obstacle.isPresent()) {
            Optional<Draft> readable = asGoodWithoutTags(draft, inventory);
            notes.printObstacle(obstacle.get(), readable.isPresent());
            yaml = readable.isPresent() ? new DraftYaml(readable.get(), CloudSettings.DEFAULT) : yaml;
        }
        write(yaml);
        notes.printDraft(yaml.draft(), nodes);
        return fleet.leftOutANode() ? ExitCode.FAILED : ExitCode.DONE;
    }

    /** The Nodes that the selector leaves out. They are read too, to be sure that no rule reaches them. */
    private List<NodeState> othersThan(ListedNodes chosen) throws ApiException {
        if (fleet.ifWhole(chosen).isPresent()) {
            return List.of();
        }
        Set<String> names = chosen.nodes().stream().map(NodeState::name).collect(toSet());
        return ListedNodes.list(session.cluster(), "", printer).without(names).stream()
                .filter(Coverage.AGENTS::serves)
                .toList();
    }

    private static Optional<Draft> asGoodWithoutTags(Draft first, MachineInventory inventory) {
        return inventory.draftWithoutTags() instanceof Draft other
                        && other.outliers().size() <= first.outliers().size()
                        && inventory
                                .obstacleTo(other.variables(), CloudSettings.DEFAULT)
                                .isEmpty()
                ? Optional.of(other)
                : Optional.empty();
    }

    private void write(DraftYaml yaml) throws IOException {
        // A fleet could need more than a rules file may hold. That is better said now than by the next command.
        RulesFile.parse("the draft", yaml.rules().getBytes(UTF_8));
        Path file = cases.orElse(null);
        if (file != null) {
            try {
                Files.writeString(file, yaml.cases(), StandardOpenOption.CREATE_NEW);
            } catch (FileAlreadyExistsException e) {
                throw new UsageException(
                        file + " exists, and init overwrites nothing; remove it, or give --cases another name");
            } catch (IOException e) {
                throw new UsageException(file + " cannot be written: " + Failures.describe(e));
            }
        }
        printer.print(yaml.rules());
    }
}
