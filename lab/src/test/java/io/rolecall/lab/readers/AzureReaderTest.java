package io.rolecall.lab.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.facts.Facts;
import io.rolecall.json.Json;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AzureReaderTest {

    @ParameterizedTest
    @CsvSource({"VM, ''", "UNIFORM, pool1", "FLEXIBLE, pool1"})
    void imdsGivesMetadataAndTagsThatTheTagsStringWouldGarble(FakeAzure.Shape shape, String group) {
        try (FakeAzure azure = new FakeAzure(shape, Map.of("a:b", "c;d:e"), false);
                Bed bed = new Bed(azure, "")) {
            Facts facts = bed.read();

            assertThat(Bed.tags(facts)).isEqualTo(Map.of("a:b", "c;d:e"));
            assertThat(facts.machine().known().orElseThrow().fields())
                    .containsEntry("zone", "westeurope-2")
                    .containsEntry("lifecycle", "on-demand")
                    .containsEntry("instanceType", "Standard_D4s_v5");
            assertThat(facts.metadata("group").known().orElseThrow().orElse("")).isEqualTo(group);
            assertThat(azure.calls()).allMatch(FakeAzure::isImds);
        }
    }

    @ParameterizedTest
    @CsvSource({"VM, group, 2", "UNIFORM, set, 2", "FLEXIBLE, set, 3"})
    void resourceManagerShowsAnEditAtOnceAndTheNearestTagWins(FakeAzure.Shape shape, String team, int calls) {
        try (FakeAzure azure = new FakeAzure(shape, Map.of("role", "at-boot"), false);
                Bed bed = new Bed(azure, "azure: {tags: api, groupTags: true}")) {
            azure.resourceGroupTags.putAll(Map.of("ROLE", "group", "TEAM", "group", "env", "group"));
            azure.scaleSetTags.putAll(Map.of("role", "set", "team", "set"));
            azure.tags().put("role", "edited");

            Facts facts = bed.read();

            assertThat(Stream.of("role", "team", "env")
                            .map(name -> facts.tag(name).known().orElseThrow().orElseThrow()))
                    .containsExactly("edited", team, "group");
            assertThat(azure.calls(FakeAzure::isResourceManager)).hasSize(calls);
        }
    }

    @Test
    void withSeveralIdentitiesTheClientIdIsSentAndItsLackIsNamed() {
        String clientId = UUID.randomUUID().toString();
        try (FakeAzure azure = new FakeAzure(Map.of("a", "b"));
                Bed wrong = new Bed(azure, "azure: {tags: api}").env("AZURE_CLIENT_ID", UUID.randomUUID());
                Bed right = new Bed(azure, "azure: {tags: api}").env("AZURE_CLIENT_ID", clientId)) {
            azure.identities = Set.of(clientId, "an add-on's");

            assertThat(Bed.reason(wrong.read().tags())).contains("set AZURE_CLIENT_ID");
            assertThat(Bed.tags(right.read())).isEqualTo(Map.of("a", "b"));
            assertThat(azure.calls(FakeAzure::isToken))
                    .hasSize(2)
                    .last()
                    .matches(call -> call.parameter("client_id").equals(clientId));
        }
    }

    @Test
    void imdsIsAskedUntilItAnswersAndBlanksAreNoAnswer() {
        try (FakeAzure azure = new FakeAzure(Map.of("a", "b"));
                Bed bed = new Bed(azure, "")) {
            azure.fail(FakeAzure::isImds, 2, Reply.html(410));
            azure.fail(FakeAzure::isImds, 2, Reply.html(429));
            azure.fail(
                    FakeAzure::isImds,
                    FakeServer.ALWAYS,
                    Reply.json(
                            200,
                            Json.object()
                                    .put("resourceId", "")
                                    .set("tagsList", Json.object().arrayNode())));

            assertThat(Bed.reason(bed.run(Duration.ofSeconds(90)).tags()))
                    .as("the first reason stays")
                    .contains("410");
            azure.heal();
            assertThat(Bed.tags(bed.run(Duration.ofSeconds(15)))).isEqualTo(Map.of("a", "b"));
        }
    }

    @Test
    void retryAfterIsHonouredEvenWhenARefreshIsAskedFor() {
        try (FakeAzure azure = new FakeAzure(Map.of("a", "b"));
                Bed bed = new Bed(azure, "azure: {tags: api}")) {
            azure.fail(FakeAzure::isResourceManager, 1, Reply.html(429).withHeader("Retry-After", "100"));
            bed.run(Duration.ofSeconds(99));

            assertThat(Bed.reason(bed.read().tags())).contains("429");
            assertThat(Bed.tags(bed.run(Duration.ofSeconds(5)))).isEqualTo(Map.of("a", "b"));
            assertThat(azure.calls(FakeAzure::isResourceManager)).hasSize(2);
        }
    }

    @Test
    void aRefusalNamesThePermissionAndTheScope() {
        try (FakeAzure azure = new FakeAzure(FakeAzure.Shape.UNIFORM, Map.of(), false);
                Bed bed = new Bed(azure, "azure: {tags: api}")) {
            azure.mayReadTags = false;

            assertThat(Bed.reason(bed.read().tags()))
                    .contains("Microsoft.Resources/tags/read")
                    .endsWith("/virtualMachineScaleSets/pool1");
        }
    }

    @Test
    void theIdentityEndpointsOutageIsLeftToTheSchedule() {
        try (FakeAzure azure = new FakeAzure(Map.of("a", "b"));
                Bed bed = new Bed(azure, "azure: {tags: api}").env("AZURE_CLIENT_ID", UUID.randomUUID())) {
            azure.fail(FakeAzure::isToken, 1, Reply.html(410));

            assertThat(Bed.reason(bed.read().tags())).contains("410");
            assertThat(azure.calls(FakeAzure::isToken)).hasSize(1);
            assertThat(Bed.tags(bed.run(Duration.ofSeconds(2)))).isEqualTo(Map.of("a", "b"));
        }
    }

    @Test
    void aTokenInPlainHttpNeverGoesThroughAProxy() {
        try (FakeAzure azure = new FakeAzure(Map.of("a", "b"));
                FakeAzure proxy = new FakeAzure(Map.of());
                Bed bed = new Bed(azure, "azure: {tags: api}").env("HTTP_PROXY", proxy.uri())) {
            assertThat(Bed.tags(bed.read())).isEqualTo(Map.of("a", "b"));
            assertThat(proxy.calls()).isEmpty();
        }
    }

    @Test
    void oneFetchOfTheComputeDocumentGivesBothMetadataAndTags() {
        try (FakeAzure azure = new FakeAzure(Map.of("a", "b"));
                Bed bed = new Bed(azure, "")) {
            bed.run(Duration.ofMinutes(20));
            int before = azure.calls().size();
            azure.tags().put("a", "edited");

            assertThat(Bed.tags(bed.run(Duration.ofMinutes(20)))).isEqualTo(Map.of("a", "edited"));
            assertThat(azure.calls().size() - before).as("about one a minute").isBetween(16, 27);
        }
    }
}
