package io.rolecall.lab.cluster;

import static java.util.stream.Collectors.joining;

import io.rolecall.lab.Await;
import io.rolecall.lab.Child;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.http.Tls;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A real etcd and kube-apiserver on loopback, with RBAC, NodeRestriction, bound tokens and an audit log. */
public final class ControlPlane implements AutoCloseable {
    /** The name of the one node for which there is a kubelet's identity. */
    public static final String REAL_NODE = "real-node";

    /** How many other kubelets have an identity. */
    private static final int SPARE_KUBELETS = 64;

    private static final String AUDIT_POLICY = """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules:
              - {level: Metadata, userGroups: ["system:serviceaccounts"]}
              - {level: Metadata, nonResourceURLs: ["/version"], users: [admin]}
              - {level: None}
            """;

    private final Path directory = Scratch.directory("cluster");
    private final String adminToken = UUID.randomUUID().toString();
    private final String kubeletToken = UUID.randomUUID().toString();
    private final AtomicInteger kubeletsTaken = new AtomicInteger();
    private final URI server = URI.create("https://127.0.0.1:" + Ports.free());
    private final Path certificate = directory.resolve("apiserver.crt");
    private final List<String> apiserverCommand;
    private final Child etcd;
    private final Kube admin;
    private final AuditLog audit;
    private Child apiserver;

    /** Returns once the apiserver is ready. */
    public ControlPlane(String... moreFlags) {
        String etcdUrl = "http://127.0.0.1:" + Ports.free();
        String peerUrl = "http://127.0.0.1:" + Ports.free();
        ProcessBuilder etcdCommand = new ProcessBuilder(
                Project.tool("etcd"),
                "--data-dir=" + directory.resolve("etcd"),
                "--listen-client-urls=" + etcdUrl,
                "--advertise-client-urls=" + etcdUrl,
                "--listen-peer-urls=" + peerUrl,
                "--initial-advertise-peer-urls=" + peerUrl,
                "--initial-cluster=default=" + peerUrl,
                "--unsafe-no-fsync");
        if (System.getProperty("os.arch").equals("aarch64")) {
            etcdCommand.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
        }
        etcd = new Child(etcdCommand);
        KeyPair signing =
                Unchecked.get(() -> KeyPairGenerator.getInstance("EC")).generateKeyPair();
        apiserverCommand = Shell.concat(
                List.of(
                        Project.tool("kube-apiserver"),
                        "--etcd-servers=" + etcdUrl,
                        "--cert-dir=" + directory,
                        "--secure-port=" + server.getPort(),
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--endpoint-reconciler-type=none",
                        "--service-cluster-ip-range=10.96.0.0/24",
                        "--authorization-mode=Node,RBAC",
                        "--enable-admission-plugins=NodeRestriction",
                        "--token-auth-file="
                                + write(
                                        "tokens.csv",
                                        adminToken + ",admin,admin,system:masters\n" + kubeletToken + ",system:node:"
                                                + REAL_NODE + ",kubelet,system:nodes\n"
                                                + IntStream.range(0, SPARE_KUBELETS)
                                                        .mapToObj(i ->
                                                                kubeletToken + i + ",system:node:" + spareKubeletName(i)
                                                                        + ",kubelet" + i + ",system:nodes\n")
                                                        .collect(joining())),
                        "--service-account-issuer=https://kubernetes.default.svc",
                        "--service-account-key-file="
                                + write(
                                        "sa.pub",
                                        Tls.pem(
                                                "PUBLIC KEY",
                                                signing.getPublic().getEncoded())),
                        "--service-account-signing-key-file="
                                + write(
                                        "sa.key",
                                        Tls.pem(
                                                "PRIVATE KEY",
                                                signing.getPrivate().getEncoded())),
                        "--audit-policy-file=" + write("audit.yaml", AUDIT_POLICY),
                        "--audit-log-path=" + directory.resolve("audit.log"),
                        "--audit-log-maxsize=2000"),
                moreFlags);
        apiserver = new Child(new ProcessBuilder(apiserverCommand));
        Await.until(
                "the apiserver has a certificate", () -> Files.exists(directory.resolve("apiserver.key")), this::logs);
        admin = new Kube(as(adminToken));
        audit = new AuditLog(directory.resolve("audit.log"), admin);
        awaitReady();
    }

    public Kube admin() {
        return admin;
    }

    public Access as(String token) {
        return Access.of(server, certificate, token);
    }

    public Access kubelet() {
        return as(kubeletToken);
    }

    /** A Node that is not registered yet, and through which everything is done with its own kubelet's credential. */
    public LabNode newKubelet() {
        int number = kubeletsTaken.getAndIncrement();
        return new LabNode(new Kube(as(kubeletToken + number)), spareKubeletName(number));
    }

    private static String spareKubeletName(int number) {
        return "ip-10-254-0-" + number + ".ec2.internal";
    }

    public AuditLog audit() {
        return audit;
    }

    public void killApiserver() {
        apiserver.close();
    }

    /** Starts it again on the same port and data, and returns once it is ready. */
    public void startApiserver() {
        apiserver = new Child(new ProcessBuilder(apiserverCommand));
        awaitReady();
    }

    private void awaitReady() {
        Await.until(
                "the apiserver is ready",
                Duration.ofMinutes(3),
                () -> {
                    if (!apiserver.process().isAlive()) {
                        throw new IllegalStateException("the apiserver has exited:\n" + logs());
                    }
                    try {
                        return admin.send("GET", "/readyz", "").status() == 200
                                && admin.send("GET", "/api/v1/namespaces/default", "")
                                                .status()
                                        == 200;
                    } catch (UncheckedIOException e) {
                        return false;
                    }
                },
                this::logs);
    }

    private String logs() {
        return etcd.err() + apiserver.err();
    }

    private Path write(String name, String content) {
        return Scratch.write(directory.resolve(name), content);
    }

    @Override
    public void close() {
        apiserver.close();
        etcd.close();
    }
}
