package io.rolecall.cli;

import io.rolecall.cli.output.Printer;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Text;
import io.rolecall.core.node.Syntax;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.kube.kubeconfig.ClusterConfig;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.kube.node.Nodes;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import io.rolecall.time.Clocks;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** One run of a command: the flags that name its cluster, and whatever it opens. All of that is closed when the command ends. */
public final class Session implements AutoCloseable {
    /** The flags that commands share come last in the help. */
    static final int LAST = 100;

    @Option(
            names = "--node",
            paramLabel = "NAME",
            order = LAST,
            description = "The Node. For run, plan and facts, the default is NODE_NAME.")
    Optional<String> node = Optional.empty();

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            order = LAST + 1,
            description =
                    "Default: KUBECONFIG, then ~/.kube/config, then the pod's service account, which for run and controller comes before that file.")
    Optional<Path> kubeconfig = Optional.empty();

    @Option(
            names = "--context",
            paramLabel = "NAME",
            order = LAST + 2,
            description = "The kubeconfig's context. Default: its current one.")
    Optional<String> context = Optional.empty();

    private final Terminal terminal;
    private final Printer printer;
    private final List<Clouds> openClouds = new ArrayList<>();

    /** A command has one connection, however often it asks, so that a credential plugin runs once. */
    private Optional<ApiServer> cluster = Optional.empty();

    Session(Terminal terminal) {
        this.terminal = terminal;
        printer = terminal.newPrinter();
    }

    public Environment environment() {
        return terminal.environment();
    }

    public Printer printer() {
        return printer;
    }

    /** Standard input, if a person can answer a question there. */
    public Optional<BufferedReader> keyboard() {
        return terminal.keyboard().get();
    }

    /** The Node that {@code --node} names. */
    public Optional<String> nodeFlag() {
        return node;
    }

    /** The Node that {@code --node} names, or else the one that this pod runs on. */
    public Optional<String> nodeName() {
        return node.or(() -> environment().get("NODE_NAME")).map(Session::checkNodeName);
    }

    public Optional<ApiServer> clusterIfAny() {
        cluster = cluster.or(() -> ClusterConfig.findAsKubectl(kubeconfig, context, environment()));
        return cluster;
    }

    public ApiServer cluster() {
        return clusterIfAny()
                .orElseThrow(
                        () -> new UsageException("no cluster is configured; give --kubeconfig, or set KUBECONFIG"));
    }

    /** For {@code run} and {@code controller}, which in a pod mean that pod's own cluster. */
    public ApiServer ownCluster() {
        cluster = cluster.or(() -> ClusterConfig.find(kubeconfig, context, environment()));
        return cluster();
    }

    public Clouds clouds(RulesFile rules) {
        openClouds.add(new Clouds(rules.cloud(), environment(), Clocks.system()));
        return openClouds.getLast();
    }

    public NodeDocument fetchNode(String name) throws IOException {
        NodeDocument found = fetchNodeEvenIfUnreadable(name);
        if (found.unreadable().isPresent()) {
            throw new IOException(name + ": " + found.unreadable().get().message());
        }
        return found;
    }

    public NodeDocument fetchNodeEvenIfUnreadable(String name) throws IOException {
        return new Nodes(cluster())
                .find(checkNodeName(name))
                .node()
                .orElseThrow(() -> new IOException("there is no Node " + name + "; see kubectl get nodes"));
    }

    private static String checkNodeName(String name) {
        if (!Syntax.isSubdomain(name)) {
            throw new UsageException(Text.quote(name)
                    + " cannot be a Node's name, which has only lower-case letters, digits, \"-\" and \".\"");
        }
        return name;
    }

    @Override
    public void close() {
        printer.flush();
        cluster.ifPresent(ApiServer::close);
        openClouds.forEach(Clouds::close);
    }
}
