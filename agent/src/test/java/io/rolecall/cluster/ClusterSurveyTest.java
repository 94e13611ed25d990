package io.rolecall.cluster;

import static io.rolecall.cluster.MadeUpCluster.READY;
import static io.rolecall.cluster.MadeUpCluster.UNREADY;
import static io.rolecall.cluster.MadeUpCluster.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.rules.Gate;
import io.rolecall.kube.lease.LeaderReport;
import io.rolecall.kube.node.NodeDocument;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterSurveyTest {
    private final MadeUpCluster cluster = new MadeUpCluster();

    private Optional<String> whyNotServed(NodeDocument node) {
        return cluster.survey().whyNotServed(node.state(), Gate.DEFAULT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {containerStatuses: [{name: rolecall, ready: false, state: {running: {}}}]}  | AT_WORK
            {containerStatuses: [{name: rolecall, state: {waiting: {reason: Pulling}}}]} | ABSENT
            {containerStatuses: [{name: istio-proxy, ready: true, state: {running: {}}}]} | ABSENT
            {phase: Pending}                                                              | UNKNOWN
            {phase: Failed}                                                               | ABSENT
            """)
    void anAgentIsAtWorkWhileItsOwnContainerRuns(String status, Presence expected) {
        cluster.pod(cluster.agents("rolecall"), "a", status);

        assertThat(cluster.survey().presenceOn("a")).isEqualTo(expected);
        assertThat(cluster.survey().presenceOn("b")).isEqualTo(Presence.ABSENT);
    }

    @Test
    void theAgentOfANodeThatHasGoneSilentIsDownButOneBesideAnUnreadySidecarIsNot() {
        Installation agents = cluster.agents("rolecall");
        String agent = "{name: rolecall, ready: true, state: {running: {}}}";
        String notReady = "conditions: [{type: Ready, status: 'False'}]";
        cluster.pod(agents, "silent", "{containerStatuses: [" + agent + "], " + notReady + "}");
        cluster.pod(
                agents,
                "meshed",
                "{containerStatuses: [{name: istio-proxy, ready: false}, " + agent + "], " + notReady + "}");

        assertThat(cluster.survey().agentOn("silent")).contains(RolecallPod.State.DOWN);
        assertThat(cluster.survey().agentOn("meshed")).contains(RolecallPod.State.READY);
    }

    @Test
    void withNoRightToListPodsNothingIsKnownAndTheCaveatsSaySo() {
        cluster.pod(cluster.agents("rolecall"), "a", READY);
        cluster.mayListPods = false;

        assertThat(cluster.survey().presenceOn("a")).isEqualTo(Presence.UNKNOWN);
        assertThat(cluster.survey().caveats())
                .anyMatch(caveat -> caveat.contains("only the state annotation tells"))
                .anyMatch(caveat -> caveat.contains("may not list the pods in rolecall, so a rollout"));
    }

    @Test
    void anotherInstallationsAgentIsNotThisOnes() {
        cluster.pod(cluster.agents("ours"), "a", READY);
        cluster.pod(cluster.agents("theirs"), "b", READY);
        cluster.askedAbout = Optional.of("ours");

        assertThat(cluster.survey().presenceOn("b")).isEqualTo(Presence.ABSENT);
    }

    @Test
    void aReadyControllerIsAtWorkOnlyIfItLeadsOrTheLeaseCannotTell() {
        cluster.controller("rolecall", 2);
        cluster.leader("elsewhere", LeaderReport.EMPTY);
        assertThat(cluster.survey().presenceOn("a")).isEqualTo(Presence.ABSENT);

        cluster.leader("rolecall", LeaderReport.EMPTY);
        assertThat(cluster.survey().presenceOn("a")).isEqualTo(Presence.AT_WORK);

        cluster.leases = Optional.empty();
        assertThat(cluster.survey().presenceOn("a")).isEqualTo(Presence.AT_WORK);
        assertThat(cluster.survey().caveats()).singleElement().asString().contains("may not list Leases");
    }

    @Test
    void aControllerOnALaptopIsKnownByItsLeaseAlone() {
        cluster.leader("default", LeaderReport.EMPTY);

        assertThat(cluster.survey().isControllerMode()).isTrue();
        assertThat(cluster.survey().presenceOn("a")).isEqualTo(Presence.AT_WORK);
    }

    @Test
    void aKubeletCannotExcuseItsNodeFromAnAgentThatRunsThere() {
        NodeDocument virtual = node("a", "labels: {type: virtual-kubelet}", "");
        Installation agents = cluster.agents("rolecall");
        assertThat(whyNotServed(virtual)).contains("it is a virtual node");

        cluster.pod(agents, "a", UNREADY);
        assertThat(whyNotServed(virtual)).isEmpty();
    }

    @Test
    void aControllerServesWhatItsSelectorMatchesAndAnInvalidSelectorExcusesNothing() {
        cluster.controller("rolecall", 1, "--selector=side");
        assertThat(whyNotServed(node("b"))).isEmpty();

        cluster.nodesBySelector.put("side", Set.of("a"));
        assertThat(whyNotServed(node("a"))).isEmpty();
        assertThat(whyNotServed(node("b"))).contains("the controller's selector leaves it out");
    }

    @Test
    void anAgentWithEarlierRulesConcernsItsOwnNodeWhileItMayRun() {
        Installation agents = cluster.agents("rolecall");
        cluster.pod(agents, "behind", "earlier", READY);
        cluster.pod(agents, "current", READY);
        cluster.pod(agents, "ended", "earlier", "{phase: Failed}");

        assertThat(List.of("behind", "current", "ended"))
                .filteredOn(cluster.survey()::hasEarlierRulesOn)
                .containsExactly("behind");
    }

    @Test
    void aControllersRolloutDoesNotConcernTheNodesOfAnotherController() {
        cluster.controller("right", 1, "--selector=!side");
        cluster.pod(cluster.controller("left", 1, "--selector=side"), "other", "earlier", READY);
        cluster.nodesBySelector.putAll(Map.of("side", Set.of("reached"), "!side", Set.of("other")));

        assertThat(List.of("reached", "other"))
                .filteredOn(cluster.survey()::hasEarlierRulesOn)
                .containsExactly("reached");
    }
}
