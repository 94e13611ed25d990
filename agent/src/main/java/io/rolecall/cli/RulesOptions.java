package io.rolecall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.cluster.Installation;
import io.rolecall.cluster.Surveyor;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.node.Syntax;
import io.rolecall.process.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The rules for a command that an operator runs: those in a file or, with {@code --installed}, those in the cluster. */
public final class RulesOptions extends RulesFileOptions {
    private static final String USUAL_NAMESPACE = "rolecall";

    @Option(
            names = "--installed",
            order = Session.LAST + 3,
            description = "Use the rules that the cluster runs now. In place of --config.")
    boolean installed;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            order = Session.LAST + 4,
            description =
                    "Where --installed looks or, for doctor, where Rolecall is to be installed. Default: rolecall, or the one namespace that has Rolecall.")
    Optional<String> namespace = Optional.empty();

    private final boolean takesNamespaceAlone;
    private @Nullable Installation found;

    public RulesOptions(Session session) {
        this(session, false);
    }

    /** {@code takesNamespaceAlone} is whether {@code -n} can also say where an installation is going to be. */
    public RulesOptions(Session session, boolean takesNamespaceAlone) {
        super(session);
        this.takesNamespaceAlone = takesNamespaceAlone;
    }

    public RulesFile load() throws IOException {
        Optional<Installation> target = installation();
        return target.isPresent() ? installedIn(target.get()) : loadFile();
    }

    /** Loads the rules, and says so if the built-in ones could be mistaken for the file in the current directory. */
    public RulesFile loadNotingBuiltIn() throws IOException {
        if (!installed && path().isEmpty() && Files.exists(Path.of("rolecall.yaml"))) {
            session.printer()
                    .say("using the built-in rules; to use the file in this directory, add --config rolecall.yaml");
        }
        return load();
    }

    public static RulesFile installedIn(Installation target) throws IOException {
        if (target.rules().isBlank()) {
            throw new IOException(
                    "Rolecall's pods in the namespace " + target.namespace()
                            + " have no annotation rolecall.io/rules, so their rules cannot be read; give the file with --config");
        }
        RulesFile file = RulesFile.parse(describe(target), target.rules().getBytes(UTF_8));
        return target.isController() ? file.forController() : file;
    }

    public static String describe(Installation target) {
        return "the rules installed in " + target.namespace();
    }

    /** The installation that {@code --installed} means; empty without that flag. */
    public Optional<Installation> installation() throws IOException {
        if (!installed) {
            if (namespace.isPresent() && !takesNamespaceAlone) {
                throw new UsageException(
                        "-n says where --installed looks; give both, or use --instance to choose an installation");
            }
            return Optional.empty();
        }
        if (namesAFile()) {
            throw new UsageException("give only one of --installed, --config and --values");
        }
        if (found == null) {
            found = find(new Surveyor(session.cluster()));
        }
        return Optional.of(found);
    }

    /** The name in {@code --instance} if there is one, and otherwise that of the installation which {@code --installed} means. */
    public Optional<String> installationName(Optional<String> instanceFlag) throws IOException {
        return instanceFlag.isPresent() ? instanceFlag : installation().map(Installation::name);
    }

    public String namespace() {
        String name = namespace.orElse(USUAL_NAMESPACE);
        if (!Syntax.isSubdomain(name)) {
            throw new UsageException(Text.quote(name) + " cannot be a namespace's name");
        }
        return name;
    }

    /** The usual namespace is tried first, so that a CI job needs rights in that one alone. */
    private Installation find(Surveyor surveyor) throws IOException {
        List<Installation> all = surveyor.installations(Optional.of(namespace()));
        if (all.isEmpty() && namespace.isEmpty()) {
            all = surveyor.installations(Optional.empty());
        }
        if (all.isEmpty()) {
            throw new IOException("Rolecall is not installed in "
                    + namespace.map(name -> "the namespace " + name).orElse("this cluster")
                    + "; check -n and --context, or give the rules with --config");
        }
        List<String> namespaces =
                all.stream().map(Installation::namespace).distinct().toList();
        if (namespaces.size() > 1) {
            throw new UsageException(
                    "Rolecall is installed in " + String.join(" and ", namespaces) + "; choose one with -n");
        }
        if (all.size() > 1) {
            throw new IOException("the namespace " + namespaces.getFirst()
                    + " has both Rolecall's agents and its controller; wait until the switch of mode is over");
        }
        return all.getFirst();
    }
}
