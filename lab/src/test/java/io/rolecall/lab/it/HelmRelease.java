package io.rolecall.lab.it;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A release that real Helm manages. There is no kubelet, so a test starts the agent as the DaemonSet now describes it. */
final class HelmRelease implements AutoCloseable {

    private final Release release;

    HelmRelease(ControlPlane cluster, String namespace) {
        release = new Release(cluster, namespace, "");
    }

    Release release() {
        return release;
    }

    void deploy(String rules) {
        deploy(Chart.PATH, "--set-file=configFile=" + Scratch.file("rules.yaml", rules));
    }

    /** Installs or upgrades. The check hook is off, since nothing here could run its pod. */
    void deploy(Path chart, String values) {
        helm(
                "upgrade",
                "--install",
                "--create-namespace",
                "rolecall",
                chart.toString(),
                values,
                "--set=checkHook.enabled=false");
        awaitPolicy();
    }

    void rollback() {
        helm("rollback", "rolecall");
        awaitPolicy();
    }

    void uninstall() {
        helm("uninstall", "rolecall");
    }

    /** Uninstalls whatever the test has left installed. */
    @Override
    public void close() {
        admin().delete(release.pods() + "?gracePeriodSeconds=0");
        helm("uninstall", "rolecall", "--ignore-not-found", "--no-hooks");
    }

    /** The agent on this node, with the rules and the instance that the DaemonSet's pods get. */
    Launch agent(LabNode node, FakeCloud cloud) {
        JsonNode pod = admin().get("/apis/apps/v1/namespaces/" + release.namespace() + "/daemonsets/rolecall")
                .at("/spec/template");
        Launch launch = Launch.on(cloud)
                .inPod(node.name(), release.agentOn(node.name()))
                .rules(Json.text(pod.at("/metadata/annotations"), "rolecall.io/rules"));
        pod.at("/spec/containers/0/env")
                .valueStream()
                .filter(variable -> Json.text(variable, "name").equals("ROLECALL_INSTANCE"))
                .forEach(variable -> launch.env("ROLECALL_INSTANCE", Json.text(variable, "value")));
        return launch;
    }

    private void helm(String... arguments) {
        admin().helm(Shell.concat(List.of("--namespace=" + release.namespace()), arguments)
                        .toArray(String[]::new))
                .check();
    }

    /** The apiserver loads all policies together, so once a newer one is in force, the release's latest is too. */
    private void awaitPolicy() {
        String name = Scene.unique("marker");
        LabNode marker = new LabNode(admin(), name).register();
        try (DenyingPolicy _ = new DenyingPolicy(marker, "false")) {
            admin().delete(marker.path());
        }
    }

    private Kube admin() {
        return release.cluster().admin();
    }
}
