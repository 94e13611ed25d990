package io.rolecall.command.doctor;

import static io.rolecall.cluster.MadeUpCluster.READY;
import static io.rolecall.cluster.MadeUpCluster.UNREADY;
import static io.rolecall.cluster.MadeUpCluster.model;
import static io.rolecall.cluster.MadeUpCluster.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.rolecall.cluster.Installation;
import io.rolecall.cluster.MadeUpCluster;
import io.rolecall.cluster.PodTrouble;
import io.rolecall.config.RulesFile;
import io.rolecall.core.node.NodeState;
import io.rolecall.kube.lease.LeaderReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What doctor makes of what it has read. The reading itself is tested on a real apiserver. */
class ChecksTest {
    private static final ServerChecks.Apis USUAL_APIS = new ServerChecks.Apis(true, false, false, false);
    private static final List<NodeState> NODES =
            List.of(node("a").state(), node("b").state());

    @TempDir
    Path directory;

    private final MadeUpCluster cluster = new MadeUpCluster();

    private Setup values(String yaml) throws IOException {
        return Setup.ofValues(
                "rolecall",
                RulesFile.builtIn(),
                Optional.of(Files.writeString(directory.resolve("values.yaml"), yaml)));
    }

    private static Setup installed(Installation installation) {
        return Setup.ofInstalled(installation, RulesFile.builtIn(), Set.of());
    }

    private static List<String> lines(List<Check.Finding> findings) {
        return findings.stream()
                .map(finding -> finding.result().word() + ": " + finding.message())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1.30.0-eks-1 | {}                                | PASS
            v1.29.9       | {}                                | FAIL
            v1.29.9       | admissionPolicy: {enabled: false} | WARN
            unknown       | {}                                | SKIPPED
            """)
    void anOldKubernetesFailsIfThePolicyIsWanted(String version, String values, Check.Result expected)
            throws IOException {
        assertThat(new ServerChecks(values(values)).version(version))
                .extracting(Check.Finding::result)
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            injectGate: true            | MutatingAdmissionPolicy
            podMonitor: {enabled: true} | the Prometheus Operator's API
            """)
    void valuesThatNeedAnApiWhichIsNotServedFail(String values, String api) throws IOException {
        assertThat(lines(new ServerChecks(values(values)).apis(USUAL_APIS)))
                .anyMatch(line -> line.startsWith("fail: the values need " + api));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {spec: {hard: {pods: 1k}}, status: {used: {pods: '997'}}}  | 0 | PASS
            {spec: {hard: {pods: 1k}}, status: {used: {pods: '998'}}}  | 0 | FAIL
            {spec: {hard: {pods: 1k}}, status: {used: {pods: '1001'}}} | 3 | PASS
            {spec: {hard: {limits.memory: 200Mi}}}                     | 0 | FAIL
            {spec: {hard: {cpu: '1'}}, status: {used: {cpu: 999m}}}    | 0 | FAIL
            {spec: {hard: {requests.memory: 1Gi, services: '0'}}}      | 0 | PASS
            {spec: {hard: {count/pods: '2'}}}                          | 0 | FAIL
            {spec: {hard: {pods: '0'}, scopes: [BestEffort]}}          | 0 | PASS
            {spec: {hard: {pods: '0'}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [low]}]}}} | 0 | PASS
            {spec: {hard: {pods: '0'}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}}            | 0 | FAIL
            """)
    void aQuotaThatCoversThePodsMustHaveRoomForThoseThatAreMissing(String yaml, int existing, Check.Result expected)
            throws IOException {
        ResourceQuota quota = model(yaml, ResourceQuota.class);
        quota.setMetadata(new ObjectMetaBuilder().withName("q").build());

        assertThat(new QuotaCheck(values("{}")).judge(List.of(quota), 3, existing))
                .extracting(Check.Finding::result)
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            containers: [{ports: [{containerPort: 80, hostPort: 9790}]}]                   | true
            containers: [{ports: [{containerPort: 9790}]}]                                 | false
            hostNetwork: true, containers: [{}, {ports: [{containerPort: 9790}]}]          | true
            hostNetwork: true, containers: [{ports: [{containerPort: 9790, protocol: UDP}]}] | false
            hostNetwork: true, containers: [{livenessProbe: {tcpSocket: {port: 9790}}}]    | true
            hostNetwork: true, containers: [{readinessProbe: {httpGet: {port: http}}}]     | false
            """)
    void aPodTakesThePortByDeclaringItOrByBeingProbedOnIt(String spec, boolean takesIt) throws IOException {
        Pod pod = model("{metadata: {namespace: other}, spec: {" + spec + "}}", Pod.class);

        assertThat(new PodChecks(values("{}")).takesPort(pod)).isEqualTo(takesIt);
    }

    @Test
    void anAgentThatWouldNotTolerateANodesTaintIsWarnedOf() throws IOException {
        List<NodeState> nodes = List.of(
                node("a", "", "taints: [{key: team, effect: NoSchedule}]").state());

        assertThat(lines(new PodChecks(values("tolerations: []")).placement(nodes)))
                .containsExactly("warn: the agent does not tolerate the taints of 1 node (a); add them to tolerations");
    }

    @Test
    void eachNodeWithoutAReadyAgentFailsWithItsReason() {
        Installation agents = cluster.agents("rolecall");
        cluster.pod(agents, "a", UNREADY);
        PodTrouble trouble = PodTrouble.of(
                agents, cluster.pods, Map.of("a", "12:00 WARN no IAM role\n12:01 INFO retrying"), List.of());

        assertThat(lines(new PodChecks(installed(agents)).running(trouble, NODES)))
                .containsExactly(
                        "fail: on 1 node (a), its pod is not ready: no IAM role",
                        "fail: on 1 node (b), it has no pod; kubectl -n rolecall describe daemonset says why");
    }

    @Test
    void aControllerNeedsALeaderAndIsWarnedOfAMissingStandby() {
        Installation controller = cluster.controller("rolecall", 1);
        cluster.pod(controller, "a", READY);
        PodChecks checks = new PodChecks(installed(controller));

        assertThat(lines(checks.running(PodTrouble.of(controller, cluster.pods, Map.of(), List.of()), NODES)))
                .singleElement()
                .asString()
                .startsWith("warn: 1 of the controller's 2 pods ready");
        assertThat(checks.leader(cluster.survey()))
                .extracting(Check.Finding::result)
                .containsExactly(Check.Result.FAIL);
        cluster.leader("rolecall", LeaderReport.EMPTY);
        assertThat(checks.leader(cluster.survey()))
                .extracting(Check.Finding::result)
                .containsExactly(Check.Result.PASS);
    }
}
