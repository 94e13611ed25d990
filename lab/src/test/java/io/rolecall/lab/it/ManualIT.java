package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.LabNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows each page of the docs from top to bottom, as a reader would: it saves the files, and runs the commands with the real
 * rolecall, Helm and kubectl on a real apiserver. There is no kubelet, so the test runs the agent as the DaemonSet describes it.
 * Commands for a cloud, for a registry, or for a pod's container are not run, and nothing is asserted of them. Where a page waits for
 * a rollout, the test does what the rollout would.
 */
class ManualIT extends FleetScene {
    private static final String DAEMON_SET = "/apis/apps/v1/namespaces/rolecall/daemonsets/rolecall";
    private static final String NEEDS_A_KUBELET = "kubectl .*\\b(exec|logs|rollout status) .*";

    private final Path directory = Scratch.directory("reader");
    private ControlPlane cluster;

    /**
     * The reference is left out, since its samples come from the commands' help and name files that it does not show. The page on
     * production needs more of a cluster, so {@link ProductionIT} follows that one.
     */
    static Stream<Path> pages() throws IOException {
        return Example.pages()
                .filter(page -> !page.endsWith("reference.md") && !page.endsWith("production.md"))
                .filter(page -> Example.on(page).stream()
                        .anyMatch(example ->
                                example.text().matches("(?s)cases:.*|(.*\n)?(\\$ )?(rolecall|helm|kubectl) .*")));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCommandThatCanRunHereWorks(Path page) throws IOException {
        for (String name : List.of("config", "manifests")) {
            Shell.output("cp", "-r", Project.path(name).toString(), directory.toString());
        }
        Files.copy(Project.path("config/rolecall.yaml"), directory.resolve("rolecall.yaml"));
        aws.privateName = "ip-10-0-1-5";
        aws.tags().put("eks:nodegroup-name", "web");
        for (Example example : Example.on(page)) {
            if (example.fileName().isPresent()) {
                Path file = directory.resolve(example.fileName().get());
                Files.createDirectories(file.getParent());
                Scratch.write(file, example.text());
            }
            if (example.text().startsWith("cases:")) {
                run(List.of("rolecall", "test", "--config", "rolecall.yaml", "rolecall.cases.yaml"))
                        .check();
            }
            for (List<String> call : example.calls()) {
                String line = String.join(" ", call);
                if (!line.matches("(rolecall|helm|kubectl) .*") || line.matches(NEEDS_A_KUBELET)) {
                    assertThat(example.language())
                            .as("the output of %s cannot be checked", line)
                            .isNotEqualTo("console");
                    if (line.contains("rollout status")) {
                        startCluster(line);
                        runTheAgent();
                    }
                    continue;
                }
                Shell.Result result = run(call);
                if (example.language().equals("console")) {
                    assertThat(steady(result.out()))
                            .as("%s\n%s", example, result.err())
                            .isEqualTo(steady(example.output()));
                } else {
                    assertThat(result.exit()).as("%s\n%s", call, result).isZero();
                }
            }
        }
    }

    /** Of {@code kubectl get nodes}, only the names and the roles are the same at each run. */
    private static String steady(String output) {
        return output.matches("(?s)NAME +STATUS +ROLES.*")
                ? output.replaceAll("(?m)^(\\S+) +\\S+ +(\\S+).*", "$1 $2")
                : output;
    }

    private Shell.Result run(List<String> call) {
        String line = String.join(" ", call);
        List<String> arguments = new ArrayList<>(call.subList(1, call.size()));
        if (!line.matches(
                "helm template .*|kubectl kustomize .*|rolecall (check|test|plan (?!.*--node ).*--tag) ?.*")) {
            startCluster(line);
        }
        if (line.matches("kubectl .*get nodes.*")) {
            runTheAgent();
        }
        if (line.startsWith("helm upgrade")) {
            arguments.add("--no-hooks");
        }
        if (line.startsWith("kubectl delete namespace")) {
            // No controller runs here to empty it.
            arguments.add("--wait=false");
        }
        ProcessBuilder command = Launch.awayFrom(aws).withAwsKeys().command(arguments.toArray(String[]::new));
        command.environment().putAll(Map.of("HOME", directory.toString(), "PATH", "/usr/bin:/bin"));
        if (cluster != null) {
            command.environment().put("KUBECONFIG", cluster.admin().kubeconfig().toString());
        }
        if (line.startsWith("kubectl rolecall ")) {
            command.command().remove(1);
        } else if (!call.getFirst().equals("rolecall")) {
            command.command().set(0, Project.tool(call.getFirst()));
        }
        Shell.Result result = Shell.run(command.directory(directory.toFile()));
        // The recorders do not see where a command's output is sent, and the pages go on to use these files.
        Map.of(
                        "rolecall facts .*json",
                        "facts.json",
                        "helm template .*",
                        "rendered.yaml",
                        "rolecall init.*",
                        "rolecall.yaml")
                .forEach((pattern, file) -> {
                    if (line.matches(pattern)) {
                        Scratch.write(directory.resolve(file), result.out());
                    }
                });
        return result;
    }

    /** A page that does not begin by installing Rolecall finds it installed. */
    private void startCluster(String firstCommand) {
        if (cluster == null) {
            cluster = own(new ControlPlane());
            node = new LabNode(cluster.admin(), aws.privateName)
                    .registerReady(
                            aws.providerId(),
                            Map.of("kubernetes.io/os", "linux", "eks.amazonaws.com/nodegroup", "web"));
            if (!firstCommand.matches("helm install .*|rolecall init.*|kubectl (apply|create|get nodes).*")) {
                cluster.admin()
                        .helm("install", "rolecall", Chart.PATH.toString(), "-n", "rolecall", "--create-namespace")
                        .check();
                runTheAgent();
            }
        }
    }

    private void runTheAgent() {
        if (cluster.admin().send("GET", DAEMON_SET, "").status() == 200) {
            new HelmRelease(cluster, "rolecall")
                    .agent(node, aws)
                    .run("run", "--once")
                    .check();
        }
    }
}
