package io.rolecall.lab.agent;

import io.rolecall.lab.Child;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.lab.cluster.Access;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A command line for {@code bin/rolecall}. It inherits no variable, so it has only the sandbox's clouds. */
public final class Launch {
    private static final String JAVA_OPTIONS = "ROLECALL_JAVA_OPTS";

    private final Map<String, String> environment;
    private final List<String> flags = new ArrayList<>();
    private Path distribution = Project.distribution();

    private Launch(Map<String, String> environment) {
        this.environment = environment;
    }

    public static Launch on(FakeCloud cloud) {
        return new Launch(Sandbox.environment(cloud));
    }

    public static Launch withoutCloud() {
        return new Launch(Sandbox.environment());
    }

    /** On an operator's machine, which is in no cloud, but whose clouds' APIs are this fake's. */
    public static Launch awayFrom(FakeCloud cloud) {
        return new Launch(Sandbox.environmentAwayFrom(cloud.uri()));
    }

    /** Sends whatever is not for loopback to a proxy that is not there, in case a library has an address of its own. */
    public Launch offline() {
        String nowhere = "http://127.0.0.1:" + Ports.free();
        return env("HTTPS_PROXY", nowhere).env("HTTP_PROXY", nowhere).env("NO_PROXY", "127.0.0.1");
    }

    public Launch withAwsKeys() {
        return env("AWS_ACCESS_KEY_ID", "AKIALAPTOP").env("AWS_SECRET_ACCESS_KEY", "SECRETkey");
    }

    /** As the DaemonSet's pod on this node. */
    public Launch inPod(String node, Access access) {
        environment.putAll(access.podEnvironment());
        return env("NODE_NAME", node);
    }

    /** As a pod of the controller, which has no node of its own. */
    public Launch asController(Access access) {
        environment.putAll(access.podEnvironment());
        return this;
    }

    public Launch env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Launch javaOptions(String options) {
        environment.merge(JAVA_OPTIONS, options, (earlier, later) -> earlier + " " + later);
        return this;
    }

    /** For a test of what fits in memory. A command would otherwise take what it needs, as it does where no limit is set. */
    public Launch heap(int mebibytes) {
        return javaOptions("-Xmx" + mebibytes + "m -Xmn" + mebibytes / 8 + "m");
    }

    public Launch rules(String yaml) {
        return rules(Scratch.file("rolecall.yaml", yaml));
    }

    public Launch rules(Path file) {
        return flags("--config", file.toString());
    }

    /** Flags that follow the command's own arguments. */
    public Launch flags(String... more) {
        flags.addAll(List.of(more));
        return this;
    }

    public Launch from(Path otherDistribution) {
        distribution = otherDistribution;
        return this;
    }

    public ProcessBuilder command(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(
                Shell.concat(List.of(distribution.resolve("bin/rolecall").toString()), arguments)));
        builder.command().addAll(flags);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    /** Runs a command that ends by itself. */
    public Shell.Result run(String... arguments) {
        return new Child(command(arguments)).finish(Duration.ofMinutes(2));
    }

    /** Starts {@code run}, with its probes on a free port. */
    public RunningAgent start() {
        return start(Ports.free());
    }

    public RunningAgent startController() {
        int port = Ports.free();
        return new RunningAgent(new Child(command("controller", "--listen", "127.0.0.1:" + port)), port);
    }

    public RunningAgent start(int port) {
        return new RunningAgent(new Child(command("run", "--listen", "127.0.0.1:" + port)), port);
    }
}
