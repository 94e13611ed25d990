package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.rolecall.lab.Await;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cluster.AuditLog;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;

/** The base of the tests of the packaged agent: a cluster shared by all, and a node and a machine for each. */
abstract class Scene {
    static final String ROLE = LabNode.ROLE;
    static final String GATE = LabNode.GATE + ":NoSchedule";
    static final String NOT_READY = "node.kubernetes.io/not-ready:NoSchedule";

    /** Reads the cloud every second, so that a test can wait for refreshes. */
    static final String QUICK_READS = "version: 1\nrefresh: {metadata: 1s, api: 1s}\n";

    /** For the tests of anything but safety, in which a change to a running node must not wait. */
    static final String NO_SAFETY = "safety: off\n";

    static final String QUICK = QUICK_READS + NO_SAFETY;

    static final String ROLE_RULE = "rules:\n  - {name: role-tag, roles: [$(tags.node-role)]}\n";

    private static final AtomicInteger NAMES = new AtomicInteger();

    /** Started by the first test to ask, and ended with the JVM. */
    private static final class Shared {
        static final Release RELEASE = Release.standard(new ControlPlane());
    }

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    final FakeAws aws = own(new FakeAws(Map.of("node-role", "worker")));
    Release release = Shared.RELEASE;

    /** Not registered yet. */
    LabNode node = new LabNode(admin(), unique("node"));

    static String unique(String prefix) {
        return prefix + "-" + NAMES.incrementAndGet();
    }

    final Kube admin() {
        return release.cluster().admin();
    }

    /** Closes the resource when the test ends. */
    final <T extends AutoCloseable> T own(T resource) {
        resources.push(resource);
        return resource;
    }

    @AfterEach
    final void closeResources() {
        assertAll(resources.stream().map(resource -> resource::close));
    }

    /** Moves the test to a cluster that it may disturb. */
    final ControlPlane useOwnCluster() {
        release = Release.standard(own(new ControlPlane()));
        node = new LabNode(admin(), node.name());
        return release.cluster();
    }

    /** Moves the test to a release of its own, whose policy follows these rules. */
    final void useOwnRelease(String rules) {
        release = own(Release.withRules(release.cluster(), unique("release"), Scratch.file("rules.yaml", rules)));
    }

    final Launch launch() {
        return launch(aws);
    }

    final Launch launch(FakeCloud cloud) {
        return Launch.on(cloud).inPod(node.name(), release.agentOn(node.name()));
    }

    /** A command on an operator's own machine, with an administrator's rights. */
    final Launch laptop() {
        return Launch.withoutCloud().env("KUBECONFIG", admin().kubeconfig().toString());
    }

    final RunningAgent start(Launch launch) {
        return own(launch.start());
    }

    final List<AuditLog.Request> writes() {
        return release.cluster().audit().writes(node.name());
    }

    /** The writes that were stored. The last may still be on its way, so it first waits for that many. */
    final void assertWrites(int count) {
        Await.until("the audit log has " + count + " writes", () -> writes().size() >= count);
        assertThat(writes()).hasSize(count);
    }

    final void awaitProblem(RunningAgent agent, String part) {
        agent.await(
                "the Node records a problem with: " + part,
                () -> node.problems().stream().anyMatch(problem -> problem.contains(part)));
    }

    final void awaitWarning(RunningAgent agent, String part) {
        agent.await(
                "an Event about the Node has: " + part,
                () -> node.warnings().stream().anyMatch(warning -> warning.contains(part)));
    }

    /** Waits until the agent has read its tags this many more times, which shows that it has had its chance to act. */
    static void awaitRefreshes(RunningAgent agent, int count) {
        String series = "rolecall_cloud_reads_total{source=\"tags\"}";
        double before = Math.max(0, agent.metric(series));
        agent.await(count + " more reads of the tags", () -> agent.metric(series) >= before + count);
    }
}
