package io.rolecall.lab.readers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.Transport;
import io.rolecall.cloud.http.JdkTransport;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.GceInstance;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Damages one answer at random, from a fixed seed, and expects facts or a reason, never a parser's own exception. */
class MetadataJunkTest {
    private static final List<String> JUNK = List.of(
            "", "null", "[]", "{}", "\"", "<", "</a>", "&", "\n", "\u001b[2J", "1e999", "/../", "%", "\\", " ", "日本");

    @ParameterizedTest
    @EnumSource(TagPath.class)
    void anyAnswerGivesFactsOrAClearReason(TagPath path) {
        Random random = new Random(20260101);
        CloudSettings settings = Bed.settings(path.settings().replace("version: 1\n", ""));
        try (FakeCloud fake = path.start(Map.of("a", "b"));
                JdkTransport real = new JdkTransport(Environment.of(Map.of()))) {
            Environment environment = Environment.of(Sandbox.environment(fake));
            int failures = 0;
            for (int round = 0; round < 150; round++) {
                AtomicInteger untilDamage = new AtomicInteger(random.nextInt(fake instanceof FakeAzure ? 2 : 9));
                Transport transport = request -> {
                    Transport.Response response = real.send(request);
                    return untilDamage.getAndDecrement() == 0
                            ? new Transport.Response(
                                    response.status(),
                                    response.headers(),
                                    damage(response.text(), random).getBytes(UTF_8))
                            : response;
                };
                CloudReader reader = CloudProviders.of(
                                Clouds.named(fake.providerId()).orElseThrow())
                        .orElseThrow()
                        .openReader(
                                new CloudAccess(settings, environment, transport, Clocks.system()),
                                new TagSelection(name -> !GceInstance.SECRET_ATTRIBUTES.contains(name), true));
                try {
                    Machine machine = reader.machine().value();
                    reader.warming();
                    assertThat(reader.tags(machine).value().byName()).hasSizeLessThan(4);
                } catch (CloudException e) {
                    failures++;
                    assertThat(e.reason()).matches("\\P{Cc}{20,}").doesNotContain("SECRET", "Exception", "null");
                }
            }
            assertThat(failures).isBetween(5, 149);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"EC2_API", "RESOURCE_MANAGER", "COMPUTE_API"})
    void anyAnswerToABatchGivesFactsOrAClearReason(TagPath path) {
        Random random = new Random(20260101);
        try (FakeCloud fake = path.start(Map.of("a", "b"));
                JdkTransport real = new JdkTransport(Environment.of(Map.of()))) {
            Transport transport = request -> {
                Transport.Response response = real.send(request);
                return request.route() == Route.BATCH
                        ? new Transport.Response(
                                response.status(),
                                response.headers(),
                                damage(response.text(), random).getBytes(UTF_8))
                        : response;
            };
            Optional<Cloud> cloud = Clouds.named(fake.providerId());
            BatchReader reader = CloudProviders.of(cloud.orElseThrow())
                    .orElseThrow()
                    .openBatchReader(
                            new CloudAccess(
                                    CloudSettings.DEFAULT,
                                    Environment.of(Sandbox.environment(fake)),
                                    transport,
                                    Clocks.system()),
                            true);
            Query query =
                    new Query("n", fake.providerId(), Instant.EPOCH, cloud, false, _ -> Set.of(), TagsRead.NONE, false);

            List<Lookup> lookups = Stream.generate(
                            () -> reader.tryRead(List.of(query)).getFirst())
                    .limit(150)
                    .toList();

            assertThat(lookups)
                    .hasAtLeastOneElementOfType(Lookup.Found.class)
                    .hasAtLeastOneElementOfType(Lookup.Failed.class);
            assertThat(lookups.stream().flatMap(lookup -> lookup.failure().stream()))
                    .allSatisfy(failure -> assertThat(failure.reason())
                            .matches("\\P{Cc}{20,}")
                            .doesNotContain("SECRET", GceInstance.SECRET, "Exception"));
        }
    }

    private static String damage(String text, Random random) {
        int start = random.nextInt(text.length() + 1);
        int end = random.nextInt(4) == 0 ? text.length() : Math.min(text.length(), start + random.nextInt(8));
        return text.substring(0, start) + JUNK.get(random.nextInt(JUNK.size())) + text.substring(end);
    }

    @ParameterizedTest
    @EnumSource(names = {"EC2_API", "RESOURCE_MANAGER", "COMPUTE_API"})
    void aDamagedProviderIdOrNameNeverTakesARequestAnywhereElse(TagPath path) {
        Random random = new Random(20260101);
        try (FakeCloud fake = path.start(Map.of("a", "b"));
                Bed bed = new Bed(
                        fake,
                        "cloud: "
                                + Clouds.named(fake.providerId()).orElseThrow().id())) {
            NodeState[] nodes = IntStream.range(0, 400)
                    .mapToObj(i ->
                            Bed.node(damage("ip-10-0-1-5.ec2.internal", random) + i, damage(fake.providerId(), random)))
                    .toArray(NodeState[]::new);

            assertThat(bed.readFleet(nodes)).hasSize(nodes.length);

            assertThat(((FakeServer) fake).calls())
                    .isNotEmpty()
                    .allSatisfy(call -> assertThat(
                                    call.path() + URLDecoder.decode(call.uri().getQuery() + call.body(), UTF_8))
                            .doesNotContain("/../", "<", "\\", "\n", "\u001b", "[]", "{}"));
        }
    }
}
