package io.rolecall.lab.node;

import static java.util.stream.Collectors.joining;

import io.rolecall.lab.Await;
import io.rolecall.lab.Child;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A real containerd, kubelet, scheduler and controller-manager. It runs only inside {@code src/test/sandbox}. */
final class RealNode implements AutoCloseable {
    private static final String SOCKET = "/run/containerd/containerd.sock";

    final ControlPlane cluster = new ControlPlane("--kubelet-preferred-address-types=InternalIP");
    private final Path directory = Scratch.directory("node");
    private final List<Child> children = new ArrayList<>();

    RealNode(Path images) {
        start("containerd", "--config", write("containerd.toml", """
                version = 2
                root = "%s/containerd"
                [plugins."io.containerd.grpc.v1.cri"]
                  sandbox_image = "localhost/pause:lab"
                  restrict_oom_score_adj = true
                  disable_apparmor = true
                [plugins."io.containerd.grpc.v1.cri".cni]
                  conf_dir = "%s/no-cni"
                [plugins."io.containerd.internal.v1.opt"]
                  path = "%s/opt"
                """.formatted(directory, directory, directory)));
        Await.until("containerd listens", () -> Files.exists(Path.of(SOCKET)), this::logs);
        Stream.of("pause.tar", "rolecall.tar", "rolecall-jvm.tar")
                .forEach(image -> ctr("images", "import", images.resolve(image).toString())
                        .check());

        String kubeconfig = "--kubeconfig=" + cluster.admin().kubeconfig();
        start(
                Project.tool("kube-controller-manager"),
                kubeconfig,
                "--secure-port=0",
                "--leader-elect=false",
                "--root-ca-file=" + cluster.admin().access().certificate(),
                "--controllers=daemonset,deployment,replicaset,job,garbagecollector,root-ca-cert-publisher,serviceaccount");
        start(Project.tool("kube-scheduler"), kubeconfig, "--secure-port=0", "--leader-elect=false");
        start(
                Project.tool("kubelet"),
                "--kubeconfig=" + cluster.kubelet().kubeconfig(),
                "--hostname-override=" + ControlPlane.REAL_NODE,
                "--node-ip=" + System.getenv("ROLECALL_NODE_IP"),
                "--config=" + write("kubelet.yaml", """
                apiVersion: kubelet.config.k8s.io/v1beta1
                kind: KubeletConfiguration
                containerRuntimeEndpoint: unix://%s
                authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
                authorization: {mode: AlwaysAllow}
                cgroupDriver: cgroupfs
                cgroupsPerQOS: false
                enforceNodeAllocatable: []
                makeIPTablesUtilChains: false
                failSwapOn: false
                resolvConf: ""
                volumePluginDir: %s/volumes
                imageGCHighThresholdPercent: 100
                evictionHard: {memory.available: "0%%", nodefs.available: "0%%", imagefs.available: "0%%"}
                registerWithTaints: [{key: %s, effect: NoSchedule}]
                """.formatted(SOCKET, directory, LabNode.GATE)));
        await(
                "the Node registers",
                () -> cluster.admin()
                                .send("GET", Kube.NODES + "/" + ControlPlane.REAL_NODE, "")
                                .status()
                        == 200);
    }

    void await(String what, BooleanSupplier condition) {
        Await.until(
                what,
                Duration.ofMinutes(2),
                condition,
                () -> cluster.admin()
                                .kubectl("describe", "pods", "--all-namespaces")
                                .out()
                        + logs());
    }

    static Shell.Result ctr(String... arguments) {
        return Shell.run(Shell.concat(List.of("ctr", "--address", SOCKET, "--namespace", "k8s.io"), arguments));
    }

    private void start(String... command) {
        children.add(new Child(new ProcessBuilder(command)));
    }

    private String write(String name, String content) {
        return Scratch.write(directory.resolve(name), content).toString();
    }

    private String logs() {
        return children.stream()
                .map(Child::err)
                .map(log -> log.substring(Math.max(0, log.length() - 3000)))
                .collect(joining("\n---\n"));
    }

    /** The containers are removed through containerd, which removes their cgroups too. */
    @Override
    public void close() {
        children.subList(1, children.size()).forEach(Child::close);
        ctr("tasks", "list", "--quiet").out().lines().forEach(task -> ctr("tasks", "delete", "--force", task));
        children.getFirst().close();
        cluster.close();
    }
}
