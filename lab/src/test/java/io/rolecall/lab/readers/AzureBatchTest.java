package io.rolecall.lab.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.NodeState;
import io.rolecall.json.Json;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** The reader of many Azure machines, on the fake. */
class AzureBatchTest {
    private final FakeAzure azure = new FakeAzure(Map.of());
    private final Bed bed = new Bed(azure, "");

    @AfterEach
    void close() {
        bed.close();
        azure.close();
    }

    private NodeState[] launch(FakeAzure.Shape shape, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Bed.node(
                        "n" + i,
                        azure.launch(shape, "n" + i, Map.of("role", "own")).providerId()))
                .toArray(NodeState[]::new);
    }

    @ParameterizedTest
    @CsvSource({"VM, imds", "VM, api", "UNIFORM, imds", "UNIFORM, api", "FLEXIBLE, imds", "FLEXIBLE, api"})
    void oneMachineGivesTheSameFactsFromItselfAndFromAfar(FakeAzure.Shape shape, String source) {
        try (FakeAzure machine = new FakeAzure(shape, Map.of("Role", "a;b:c"), false);
                Bed both = new Bed(machine, "azure: {groupTags: true, tags: " + source + "}")) {
            machine.resourceGroupTags.put("team", "far");
            if (shape == FakeAzure.Shape.FLEXIBLE) {
                machine.scaleSetTags.put("team", "near");
            }

            Facts afar = both.readFleet(Bed.node("n", machine.providerId())).get("n");

            assertThat(Bed.visible(afar)).isEqualTo(Bed.visible(both.read()));
            assertThat(afar.tag("role").known()).contains(Optional.of("a;b:c"));
        }
    }

    @ParameterizedTest
    @EnumSource(FakeAzure.Shape.class)
    void manyMachinesAreListedAndOneThatIsMissingFailsNoOther(FakeAzure.Shape shape) {
        azure.scaleSetTags.put("role", "set");
        NodeState[] nodes = launch(shape, 8);
        nodes[4] = Bed.node("n4", nodes[4].providerId() + "9");

        Map<String, Facts> facts = bed.readFleet(nodes);

        assertThat(Bed.reason(facts.remove("n4").tags())).contains("does not show");
        assertThat(facts.values())
                .allMatch(each ->
                        Bed.tags(each).equals(Map.of("role", shape == FakeAzure.Shape.UNIFORM ? "set" : "own")));
        assertThat(azure.calls(FakeAzure::isCompute))
                .as("three pages, and the scale set")
                .hasSize(shape == FakeAzure.Shape.UNIFORM ? 4 : 3);
    }

    @Test
    void aPlainVmWhoseNameLooksLikeThatOfAScaleSetsMemberIsFoundByIt() {
        azure.launch(FakeAzure.Shape.VM, "web001234", Map.of("role", "own"));
        try (Bed byName = new Bed(azure, "cloud: azure")
                .env("AZURE_SUBSCRIPTION_ID", "0000-1111")
                .env("AZURE_RESOURCE_GROUP", "MC_Shop(EU)_westeurope")) {
            assertThat(byName.readFleet(Bed.node("vm-web001234", ""))
                            .get("vm-web001234")
                            .tag("role")
                            .known())
                    .contains(Optional.of("own"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "azure://",
                "azure://evil.example.com/subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/v",
                "azure:///subscriptions/s/resourceGroups/../providers/Microsoft.Compute/virtualMachines/v",
                "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/v?x=",
                "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/v%2f..",
                "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/v/runCommand",
                "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.KeyVault/vaults/v"
            })
    void aMalformedProviderIdReachesNoRequest(String providerId) {
        try (Bed pinned = new Bed(azure, "cloud: azure")) {
            assertThat(Bed.reason(
                            pinned.readFleet(Bed.node("n", providerId)).get("n").tags()))
                    .contains("not an Azure machine's resource id");
        }
        assertThat(azure.calls()).isEmpty();
    }

    @Test
    void theTokenDoesNotFollowANextLinkToAnotherHost() {
        try (FakeAzure other = new FakeAzure(Map.of())) {
            ObjectNode page = Json.object().put("nextLink", other.uri() + "/next");
            page.putArray("value");
            azure.fail(FakeAzure::isCompute, FakeServer.ALWAYS, Reply.json(200, page));

            assertThat(Bed.reason(bed.readFleet(launch(FakeAzure.Shape.VM, 5))
                            .get("n0")
                            .tags()))
                    .contains("nextLink on its own host");
            assertThat(other.calls()).isEmpty();
        }
    }

    @Test
    void aResourceGroupThatIsRefusedFailsOnlyItsOwnMachines() {
        NodeState own = launch(FakeAzure.Shape.VM, 1)[0];
        azure.fail(call -> call.path().contains("/other/"), FakeServer.ALWAYS, Reply.html(403));

        Map<String, Facts> facts =
                bed.readFleet(own, Bed.node("foreign", own.providerId().replace("mc_shop(eu)_westeurope", "other")));

        assertThat(Bed.tags(facts.get("n0"))).containsEntry("role", "own");
        assertThat(Bed.reason(facts.get("foreign").tags())).contains("403", "Reader role");
    }

    @Test
    void newMachinesAreReadSinglyAndShareOneReadOfTheirSet() {
        NodeState[] nodes = Stream.of(launch(FakeAzure.Shape.UNIFORM, 20))
                .map(old -> NodeState.of(old.name(), old.providerId(), Instant.now(), old.values(), old.ledger()))
                .toArray(NodeState[]::new);

        assertThat(bed.readFleet(nodes).values())
                .allMatch(facts -> facts.tags().known().isPresent());
        assertThat(azure.calls(FakeAzure::isList)).isEmpty();
        assertThat(azure.calls(FakeAzure::isScaleSetRead)).hasSize(1);
    }

    @Test
    void singleReadsStopAtTheFirstThatIsThrottled() {
        NodeState[] nodes = launch(FakeAzure.Shape.UNIFORM, 3);
        Predicate<Call> isSingleRead = call -> FakeAzure.isCompute(call) && !FakeAzure.isScaleSetRead(call);
        azure.fail(isSingleRead, FakeServer.ALWAYS, Reply.html(429).withHeader("Retry-After", "120"));

        assertThat(bed.readFleet(nodes).values())
                .allMatch(facts -> facts.tags().known().isEmpty());
        assertThat(azure.calls(isSingleRead)).hasSize(1);
    }

    @Test
    void aListStopsOnceEveryMachineIsFound() {
        bed.readFleet(Arrays.copyOf(launch(FakeAzure.Shape.UNIFORM, 30), 5));

        assertThat(azure.calls(FakeAzure::isList)).hasSize(2);
    }

    @Test
    void theRefreshesOfASetOfManyPagesSlowDownToStayWithinItsLimit() {
        azure.clock = () -> bed.now;

        int refreshes = bed.refreshFleet(Duration.ofMinutes(30), launch(FakeAzure.Shape.UNIFORM, 74))
                .size();

        assertThat(azure.throttled()).isZero();
        assertThat(azure.calls(FakeAzure::isList)).hasSize(25 * refreshes).hasSizeBetween(30 * 5, 30 * 8);
    }
}
