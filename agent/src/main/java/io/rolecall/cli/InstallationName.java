package io.rolecall.cli;

import io.rolecall.cluster.PodTemplate;
import io.rolecall.core.Text;
import io.rolecall.core.node.Ledger;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import picocli.CommandLine.ITypeConverter;

/** Reads the flag {@code --instance}, which names one of the installations of Rolecall that may share a node. */
public final class InstallationName implements ITypeConverter<String> {
    /** The start of the flag's help. Each command goes on to give its own default. */
    public static final String HELP = "Which installation of Rolecall, where several share a node. Default: ";

    @Override
    public String convert(String name) {
        if (name.isEmpty() || !Syntax.isValue(name)) {
            throw new UsageException(Text.quote(name) + " cannot name an installation; use " + Syntax.VALUE_RULE);
        }
        return name;
    }

    /** The installation that the flag names, else the pod's. */
    public static Optional<String> orThePods(Optional<String> flag, Environment environment) {
        return flag.or(() -> environment.get(PodTemplate.INSTALLATION_VARIABLE).map(new InstallationName()::convert));
    }

    /** The installations that have a record on these Nodes. */
    public static Set<String> recordedOn(List<NodeState> nodes) {
        Set<String> recorded = new TreeSet<>();
        nodes.forEach(node -> recorded.addAll(node.ledger().installations()));
        recorded.remove(Ledger.NO_INSTALLATION);
        return recorded;
    }

    /** The installation whose plan to show if none is named: the one on the Node, if there is just one. */
    public static String likeliestOn(NodeState node) {
        Set<String> recorded = recordedOn(List.of(node));
        return recorded.size() == 1 ? recorded.iterator().next() : RuleSet.DEFAULT_INSTALLATION;
    }
}
