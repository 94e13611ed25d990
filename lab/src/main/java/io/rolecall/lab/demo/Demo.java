package io.rolecall.lab.demo;

import io.rolecall.lab.Await;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Shows the packaged agent at work. It fails if anything that it shows did not happen. */
public final class Demo {
    private static final String RULES = """
            version: 1
            rules:
              - name: role-tag
                roles: [$(tags.node-role)]
              - name: dedicated-gpu
                when: {roles: gpu}
                taints: ["node-role.kubernetes.io/gpu=true:NoSchedule"]
            """;

    private Demo() {}

    public static void main(String[] arguments) {
        say("Starting a real etcd and kube-apiserver, and a fake AWS and Azure, all on loopback.");
        try (ControlPlane cluster = new ControlPlane();
                FakeAws aws = new FakeAws(Map.of("node-role", "worker,gpu"));
                FakeAzure azure = new FakeAzure(Map.of("Node-Role", "ingress"))) {
            aws.tagsInImds = false;
            Release release = Release.standard(cluster);
            LabNode onAws = register(cluster, "aws-node", aws.providerId());
            LabNode onAzure = register(cluster, "azure-node", azure.providerId());
            say("Two nodes have registered with the gate, on machines tagged " + aws.tags() + " and " + azure.tags()
                    + ".");
            show(cluster.admin());

            say("Starting an agent for each, with its own pod-bound token and these rules:");
            System.out.print(RULES.indent(2));
            Access awsAccess = release.agentOn(onAws.name());
            try (RunningAgent first = Launch.on(aws)
                            .inPod(onAws.name(), awsAccess)
                            .rules(RULES)
                            .start();
                    RunningAgent second = Launch.on(azure)
                            .inPod(onAzure.name(), release.agentOn(onAzure.name()))
                            .rules(RULES)
                            .start()) {
                first.awaitReady();
                second.awaitReady();
                show(cluster.admin());
                for (LabNode node : List.of(onAws, onAzure)) {
                    int writes = cluster.audit().writes(node.name()).size();
                    System.out.println("The audit log has " + writes + " write from the agent on " + node.name() + ".");
                    expect(
                            writes == 1 && !node.isGated(),
                            "one write should have labelled the node and lifted its gate");
                }

                say("Someone deletes a label, and it comes back.");
                kubectl(cluster.admin(), "label", "node", onAws.name(), LabNode.ROLE + "worker-")
                        .check();
                first.await("the label is back", () -> onAws.hasRole("worker"));
                kubectl(cluster.admin(), "get", "nodes").check();

                say("With the token of the agent on " + onAws.name() + ", a write to the other node is refused.");
                Shell.Result refusal =
                        kubectl(new Kube(awsAccess), "label", "node", onAzure.name(), LabNode.ROLE + "gpu=");
                expect(refusal.exit() != 0 && !onAzure.hasRole("gpu"), "the policy should have refused that");

                say("The log of the agent on " + onAws.name() + ":");
                System.out.print(first.log());
            }
            preview(cluster, aws, azure);
            holdABadTag(cluster, release);
        }
        say("Done. Nothing is left running, and no real cloud was contacted.");
    }

    /** Shows {@code plan --all} catching a mistake before it is rolled out. */
    private static void preview(ControlPlane cluster, FakeAws aws, FakeAzure azure) {
        say("Two more GPU nodes register, and a pod is placed on azure-node that needs its role.");
        for (String name : List.of("gpu-2", "gpu-3")) {
            register(
                    cluster, name, aws.launch(Map.of("node-role", "worker,gpu")).providerId());
        }
        cluster.admin().create("/api/v1/namespaces/rolecall/pods", """
        {"metadata": {"name": "gateway"},
         "spec": {"nodeName": "azure-node", "nodeSelector": {"node-role.kubernetes.io/ingress": ""},
                  "serviceAccountName": "rolecall", "containers": [{"name": "gateway", "image": "gateway"}]}}
        """);
        String mistaken = RULES.replace("{roles: gpu}", "{roles: gpus}")
                .replace("    roles: [$(", "    when: {metadata: {cloud: aws}}\n    roles: [$(");
        say("Someone edits the rules. They are valid, but have two mistakes:");
        System.out.print(mistaken.indent(2));
        Launch laptop = Launch.on(azure)
                .withAwsKeys()
                .env("AWS_ENDPOINT_URL", aws.uri().toString())
                .env("KUBECONFIG", cluster.admin().kubeconfig().toString());
        Shell.Result plan = laptop.rules(mistaken).run("plan", "--all", "--exit-code");
        System.out.print("\n$ rolecall plan --all --config edited.yaml --exit-code\n" + plan.out() + plan.err());
        expect(
                plan.exit() == 4 && plan.out().contains("- taint") && plan.out().contains("1 stranded"),
                "the preview should have shown both mistakes");
        System.out.println("It exits with 4, since something would change. It has only read.");
    }

    /** Shows {@code safety} keeping one wrong tag from taking a pool's role. */
    private static void holdABadTag(ControlPlane cluster, Release release) {
        String safety = "refresh: {metadata: 1s}\nsafety: {wait: 6s}\n";
        say("Three web nodes join. Their agents have these settings too, which are far shorter than the defaults:");
        System.out.print(safety.indent(2));
        // One fake stands for all three machines, as one launch template would.
        try (FakeAws pool = new FakeAws(Map.of("node-role", "web"))) {
            List<LabNode> nodes = Stream.of("web-1", "web-2", "web-3")
                    .map(name -> register(cluster, name, ""))
                    .toList();
            List<RunningAgent> agents = nodes.stream()
                    .map(node -> Launch.on(pool)
                            .inPod(node.name(), release.agentOn(node.name()))
                            .rules(RULES + safety)
                            .start()
                            .awaitReady())
                    .toList();

            say("Someone misspells the pool's tag, as node-role=wbe. The change waits, and is then held.");
            pool.tags().put("node-role", "wbe");
            agents.forEach(agent -> agent.await("the change is held", () -> agent.metric("rolecall_held_nodes") == 1));
            kubectl(cluster.admin(), "get", "nodes", "-l", "rolecall.io/waiting")
                    .check();
            String shown = Launch.withoutCloud()
                    .env("KUBECONFIG", cluster.admin().kubeconfig().toString())
                    .run("approve", "--all", "--dry-run")
                    .check();
            System.out.print("\n$ rolecall approve --all --dry-run\n" + shown);
            expect(nodes.stream().allMatch(node -> node.hasRole("web")), "no node should have lost its role");

            say("The tag is corrected, and the change vanishes without having touched a role.");
            pool.tags().put("node-role", "web");
            Await.until(
                    "nothing waits",
                    () -> nodes.stream().noneMatch(node -> node.labels().containsKey("rolecall.io/waiting")));
            kubectl(cluster.admin(), "get", "nodes", "-l", LabNode.ROLE + "web").check();
            agents.forEach(RunningAgent::close);
        }
    }

    private static LabNode register(ControlPlane cluster, String name, String providerId) {
        LabNode node =
                new LabNode(cluster.admin(), name).registerReady(providerId, Map.of(), LabNode.GATE + ":NoSchedule");
        // There is no kubelet to say this.
        cluster.admin()
                .send(
                        "PATCH",
                        node.path() + "/status",
                        "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"True\"}]}}")
                .check();
        return node;
    }

    private static void show(Kube kube) {
        kubectl(kube, "get", "nodes").check();
        kubectl(kube, "get", "nodes", "-o", "custom-columns=NAME:.metadata.name,TAINTS:.spec.taints[*].key")
                .check();
    }

    private static Shell.Result kubectl(Kube kube, String... arguments) {
        Shell.Result result = kube.kubectl(arguments);
        System.out.print("\n$ kubectl " + String.join(" ", arguments) + "\n" + result.out() + result.err());
        return result;
    }

    private static void say(String text) {
        System.out.println("\n== " + text);
    }

    private static void expect(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }
}
