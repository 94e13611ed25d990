package io.rolecall.lab.it;

import static io.rolecall.lab.it.Chart.object;
import static io.rolecall.lab.it.Chart.template;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Each value takes what people type for it, in a form that the apiserver accepts, or is refused by name. */
class ChartValuesIT extends Scene {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            updateStrategy: OnDelete                                       | /updateStrategy | {"type":"OnDelete"}
            updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}} | /updateStrategy | {"type":"OnDelete"}
            updateStrategy: {type: RollingUpdate}                          | /updateStrategy/rollingUpdate | {"maxUnavailable":"10%"}
            updateStrategy: {rollingUpdate: {maxUnavailable: "3"}}         | /updateStrategy/rollingUpdate | {"maxUnavailable":3}
            updateStrategy: {rollingUpdate: {maxUnavailable: 25%}}         | /updateStrategy/rollingUpdate | {"maxUnavailable":"25%"}
            {hostNetwork: false, updateStrategy: {rollingUpdate: {maxSurge: 1}}} | /updateStrategy/rollingUpdate | {"maxSurge":1,"maxUnavailable":0}
            maxUnavailable: "2"              | /updateStrategy/rollingUpdate | {"maxUnavailable":2}
            image: {repository: "example.com:5000/a", tag: b} | /template/spec/containers/0/image | "example.com:5000/a:b"
            image: {tag: 20260101}           | /template/spec/containers/0/image | "rolecall:20260101"
            listenAddress: localhost         | /template/spec/containers/0/args/1 | "--listen=127.0.0.1:9790"
            listenAddress: 127.0.0.1         | /template/spec/containers/0/livenessProbe/httpGet/host | "127.0.0.1"
            listenAddress: "::1"             | /template/spec/containers/0/args/1 | "--listen=[::1]:9790"
            listenAddress: "[::1]"           | /template/spec/containers/0/readinessProbe/httpGet/host | "::1"
            listenAddress: "::"              | /template/spec/containers/0/args/1 | "--listen=[::]:9790"
            listenAddress: 0.0.0.0           | /template/spec/containers/0/readinessProbe/httpGet | {"path":"/readyz","port":9790,"scheme":"HTTP"}
            listenAddress: $(POD_IP)         | /template/spec/containers/0/env/3/valueFrom/fieldRef/fieldPath | "status.podIP"
            serviceAccount: {name: "1"}      | /template/spec/serviceAccountName | "1"
            commonLabels: {paid: "true"}     | /template/metadata/labels/paid | "true"
            commonLabels: {app.kubernetes.io/name: shop} | /template/metadata/labels/app.kubernetes.io~1name | "rolecall"
            {extraVolumes: [{name: ca, secret: {secretName: ca}}], extraVolumeMounts: [{name: ca, mountPath: /ca}]} | /template/spec/containers/0/volumeMounts/1/mountPath | "/ca"
            """)
    void theApiserverAcceptsTheDaemonSet(String yaml, String pointer, String expected) {
        Path manifest = Scratch.file(
                "daemonset.yaml",
                template(Chart.values(yaml), "--show-only=templates/daemonset.yaml")
                        .check()
                        .replace("  name: rolecall\n", "  name: tried\n"));

        String stored = admin().kubectl("create", "--dry-run=server", "-o", "json", "-f", manifest.toString())
                .check();

        assertThat(Json.parseObject(stored)
                        .orElseThrow()
                        .at("/spec" + pointer)
                        .toString()
                        .replace(",\"maxSurge\":0", "")
                        .replace("\"maxSurge\":0,", ""))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            injectGate: "false"                                      | injectGate
            mode: Controller                                         | mode
            controller: {replicas: two}                              | replicas
            commonLabels: {version: 1.10}                            | commonLabels/version
            commonLabels: {team: data science}                       | commonLabels/team
            listenAddress: "127.0.0.1:9790"                          | listenAddress
            {listenAddress: 127.0.0.1, hostNetwork: false}           | probes cannot reach listenAddress
            {listenAddress: 127.0.0.1, podMonitor: {enabled: true}}  | PodMonitor cannot reach listenAddress
            updateStrategy: Recreate                                 | updateStrategy
            updateStrategy: {rollingUpdate: {maxSurge: 1}}           | maxSurge needs hostNetwork: false
            updateStrategy: {rollingUpdate: {maxUnavailable: 0}}     | no pod could ever be replaced
            extraVolumes: [{name: rules, emptyDir: {}}]              | a volume named rules
            extraVolumeMounts: [{name: ca}]                          | mountPath
            serviceAccount: {name: Rolecall}                         | serviceAccount/name
            serviceAccount: {name: default}                          | every pod that names no account
            alerts: {severity: {info: a}}                            | alerts/severity
            {movable: true, admissionPolicy: {enabled: false}}       | needs admissionPolicy.enabled
            {injectGate: true, tolerations: []}                      | would keep the agent off every new node
            {injectGate: true, mode: controller, controller: {selector: "a in b"}} | no part of a label selector
            config: {rules: [{name: a, rolez: [b]}]}                 | rolez
            config: {rules: {name: a, roles: b, when: {tag: {a: b}}}} | 'tag'
            config: {rules: [{name: a, roles: b, onError: ignore}]}  | onError
            image: {repository: "registry.example.com:5000/rolecall:0.1.0"} | put that in image.tag
            configFile: rolecall.yaml                                | use --set-file
            {injectGate: true, config: {gate: {taint: "a/b:NoSchedule"}}} | give the key alone
            config: {aws: {tags: ec2}}                               | aws/tags
            """)
    void aValueThatCannotWorkIsRefusedByName(String yaml, String message) {
        Shell.Result result = template(Chart.values(yaml));

        assertThat(result.exit()).isOne();
        assertThat(result.err()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{aws: , azure: , gce: , refresh: , gate: , verify: , permit: , maps: , roleValue: }",
                "{permit: {labels: , effects: , taints: a/*}, maps: {empty: }, rules: [{name: a, roles: a}]}",
                "{aws: {groupTags: \"True\", warmPools: yes}, verify: {names: off}, roleValue: true, version: \"1\"}",
                "{rules: {name: 7, required: \"YES\", roles: [1.5], labels: , taints: , when: {tags: {a: [~, 1]}}}}",
                "{rules: [{name: a, import: {labelPrefix: a/, taintPrefix: }}]}"
            })
    void theSchemaAcceptsEveryOddSpellingThatRolecallDoes(String config) {
        Path file = Scratch.file("values.yaml", "config: " + config);

        Launch.withoutCloud().run("check", "--values", file.toString()).check();
        assertThat(template("--values=" + file).check()).contains("kind: DaemonSet");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            page             | page     | page
            1                | 1        | 1
            {critical: P1}   | P1       | warning
            ~                | critical | warning
            """)
    void alertsHaveTheSeverityThatIsAskedFor(String severity, String critical, String warning) {
        String values = Chart.values("alerts: {enabled: true, severity: " + severity + "}");

        assertThat(object("PrometheusRule", values).findValuesAsString("severity"))
                .containsExactly(
                        critical, critical, critical, warning, warning, warning, warning, warning, warning, critical);
        assertThat(template(values).check()).doesNotContainPattern("severity: [^\"]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"agent", "controller"})
    void commonLabelsAreOnEveryObjectAndInNoSelector(String mode) {
        List<JsonNode> objects = Chart.objects(template(
                        "--set=commonLabels.team=shop,alerts.enabled=true,podMonitor.enabled=true,injectGate=true",
                        "--set=mode=" + mode)
                .check());

        assertThat(objects).hasSizeGreaterThan(15).allSatisfy(object -> {
            assertThat(Json.strings(object.at("/metadata/labels"))).containsEntry("team", "shop");
            assertThat(Json.strings(object.at("/spec/selector/matchLabels"))).doesNotContainKey("team");
        });
    }

    @Test
    void anAccountWithAnotherNameIsConfinedAndInControllerModeAnAgentsPodStillIs() {
        String namespace = unique("named");
        LabNode other = new LabNode(admin(), unique("other")).register();
        String role = "{\"metadata\": {\"labels\": {\"" + ROLE + "a\": \"\"}}}";
        node.register();
        Release named = own(Release.fromChart(
                release.cluster(), namespace, Chart.PATH, "--set=serviceAccount.name=labeller,mode=controller"));
        Kube agent = new Kube(named.agentOn(node.name()));

        assertThat(new Kube(named.unbound()).send("PATCH", other.path(), role).status())
                .isEqualTo(200);
        assertThat(agent.send("PATCH", node.path(), role).status()).isEqualTo(200);
        assertThat(Json.text(
                        agent.send("PATCH", other.path(), role.replace("a\":", "b\":"))
                                .body(),
                        "message"))
                .contains("only the Node that its pod runs on");
    }
}
