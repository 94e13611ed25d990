package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.Ec2Instance;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import tools.jackson.databind.JsonNode;

/** The base of the tests of doctor. It looks at a whole cluster, so each class has one that holds nothing else. */
@ResourceLock("DoctorScene.cluster")
@Execution(ExecutionMode.SAME_THREAD)
abstract class DoctorScene extends ControllerScene {
    static ControlPlane cluster;

    final String namespace = unique("rolecall");

    /** It admits a system priority class only where a quota covers it, as GKE does. */
    @BeforeAll
    static void startCluster() {
        cluster = new ControlPlane("--admission-control-config-file=" + Scratch.file("admission.yaml", """
                apiVersion: apiserver.config.k8s.io/v1
                kind: AdmissionConfiguration
                plugins:
                  - name: ResourceQuota
                    configuration:
                      apiVersion: apiserver.config.k8s.io/v1
                      kind: ResourceQuotaConfiguration
                      limitedResources:
                        - resource: pods
                          matchScopes: [{scopeName: PriorityClass, operator: In, values: [system-node-critical, system-cluster-critical]}]
                """));
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @BeforeEach
    void emptyTheCluster() {
        release = new Release(cluster, namespace, "");
        admin().delete(Kube.NODES);
    }

    final LabNode inPool(String pool, Consumer<Ec2Instance> setUp) {
        Ec2Instance instance = aws.launch(Map.of("node-role", pool, "eks:nodegroup-name", pool));
        setUp.accept(instance);
        return new LabNode(admin(), instance.privateName)
                .registerReady(instance.providerId(), Map.of("kubernetes.io/os", "linux"));
    }

    final LabNode inPool(String pool) {
        return inPool(pool, _ -> {});
    }

    /** Each check as {@code name result: message}. The exit code has to agree with them. */
    final List<String> checks(Launch launch, String... flags) {
        Shell.Result result = launch.flags(flags).run("doctor", "-n", namespace, "-o", "json");
        JsonNode checks = json(result).path("checks");
        assertThat(result.exit())
                .as("%s", result)
                .isEqualTo(checks.findValuesAsString("result").contains("fail") ? 1 : 0);
        return checks.valueStream()
                .map(check -> Json.text(check, "name") + " " + Json.text(check, "result") + ": "
                        + Json.text(check, "message"))
                .toList();
    }

    final List<String> withValues(String yaml) {
        return checks(operator(), Chart.values(yaml));
    }

    static String failure(List<String> checks) {
        return assertThat(checks)
                .filteredOn(check -> check.contains(" fail: "))
                .as("%s", checks)
                .singleElement()
                .actual();
    }

    final void createNamespace(String labels) {
        admin().create(
                        "/api/v1/namespaces",
                        "{\"metadata\": {\"name\": \"" + namespace + "\", \"labels\": {" + labels + "}}}");
    }

    /** There is no controller manager here to count what a quota covers. */
    final void count(String quota) {
        String path = "/api/v1/namespaces/" + namespace + "/resourcequotas/" + quota;
        admin().send(
                        "PATCH",
                        path + "/status",
                        "{\"status\": {\"hard\": " + admin().get(path).at("/spec/hard")
                                + ", \"used\": {\"pods\": \"0\"}}}")
                .check();
    }

    /** A command with only this user's rights. */
    final Launch as(String user) {
        return Launch.withoutCloud()
                .env(
                        "KUBECONFIG",
                        admin().access()
                                .kubeconfig("{token: \"" + admin().access().token() + "\", as: " + user + "}")
                                .toString());
    }
}
