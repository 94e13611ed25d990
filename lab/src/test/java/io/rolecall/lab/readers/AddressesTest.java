package io.rolecall.lab.readers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudProvider;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Lookup;
import io.rolecall.cloud.Query;
import io.rolecall.cloud.ReadPolicy;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.Transport;
import io.rolecall.cloud.aws.AwsProvider;
import io.rolecall.cloud.aws.AwsReader;
import io.rolecall.cloud.azure.AzureEndpoints;
import io.rolecall.cloud.azure.AzureProvider;
import io.rolecall.cloud.azure.AzureReader;
import io.rolecall.cloud.http.JdkTransport;
import io.rolecall.cloud.local.Collector;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.plan.TagsRead;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.process.Environment;
import io.rolecall.time.Clocks;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Default addresses, checked as values: the transport here notes each one and sends to the fake instead. */
class AddressesTest {
    private final List<String> addresses = new CopyOnWriteArrayList<>();

    private Transport diverting(FakeCloud fake, JdkTransport real) {
        return request -> {
            URI uri = request.uri();
            addresses.add(uri.getScheme() + "://" + uri.getAuthority());
            URI diverted = URI.create(
                    fake.uri() + uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
            return real.send(new Transport.Request(
                    request.route(), request.method(), diverted, request.headers(), request.body()));
        };
    }

    private static Facts read(Cloud cloud, CloudReader reader) {
        Collector collector =
                new Collector(cloud, reader, CloudSettings.DEFAULT, new ReadPolicy(new Random(1)), Clocks.system());
        collector.readDue(_ -> EnumSet.allOf(Source.class));
        return collector.facts();
    }

    @ParameterizedTest
    @CsvSource({
        "eu-west-1, false, IPv4, http://169.254.169.254, sts.eu-west-1.amazonaws.com, ec2.eu-west-1.amazonaws.com, autoscaling.eu-west-1.amazonaws.com",
        "us-east-1, true, IPv6, http://[fd00:ec2::254], sts-fips.us-east-1.amazonaws.com, ec2-fips.us-east-1.amazonaws.com, autoscaling-fips.us-east-1.amazonaws.com",
        "us-gov-west-1, true, IPv4, http://169.254.169.254, sts.us-gov-west-1.amazonaws.com, ec2.us-gov-west-1.amazonaws.com, autoscaling.us-gov-west-1.amazonaws.com",
        "cn-north-1, false, IPv4, http://169.254.169.254, sts.cn-north-1.amazonaws.com.cn, ec2.cn-north-1.amazonaws.com.cn, autoscaling.cn-north-1.amazonaws.com.cn"
    })
    void awsHostsFollowTheInstancesRegion(
            String region, String fips, String mode, String imds, String sts, String ec2, String autoScaling) {
        Environment environment = Environment.of(Map.of(
                "AWS_REGION",
                "ap-south-1",
                "AWS_USE_FIPS_ENDPOINT",
                fips,
                "AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE",
                mode,
                "AWS_ROLE_ARN",
                "arn",
                "AWS_WEB_IDENTITY_TOKEN_FILE",
                Scratch.file("token", FakeAws.POD_TOKEN).toString()));
        try (FakeAws aws = new FakeAws(Map.of("a", "b"));
                JdkTransport real = new JdkTransport(environment)) {
            aws.region = region;
            aws.group = "workers";
            aws.allowed.add("autoscaling:DescribeTags");

            Facts facts = read(
                    Cloud.AWS,
                    new AwsReader(
                            AwsProvider.tagging(Bed.settings("aws: {tags: api, groupTags: true}")),
                            environment,
                            diverting(aws, real),
                            Clocks.system(),
                            TagSelection.ALL));

            assertThat(Bed.tags(facts)).containsEntry("a", "b");
            assertThat(addresses.stream().distinct())
                    .containsExactly(imds, "https://" + sts, "https://" + ec2, "https://" + autoScaling);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "AZUREPUBLICCLOUD, login.microsoftonline.com, management.azure.com",
        "AzureUSGovernmentCloud, login.microsoftonline.us, management.usgovcloudapi.net",
        "AzureChinaCloud, login.chinacloudapi.cn, management.chinacloudapi.cn"
    })
    void azureHostsFollowAzEnvironment(String azEnvironment, String authority, String resourceManager) {
        Environment environment = Environment.of(Map.of(
                "AZURE_CLIENT_ID",
                "client",
                "AZURE_TENANT_ID",
                "tenant",
                "AZURE_FEDERATED_TOKEN_FILE",
                Scratch.file("token", FakeAzure.FEDERATED_TOKEN).toString()));
        try (FakeAzure azure = new FakeAzure(Map.of("a", "b"));
                JdkTransport real = new JdkTransport(environment)) {
            azure.azEnvironment = azEnvironment;

            Facts facts = read(
                    Cloud.AZURE,
                    new AzureReader(
                            AzureProvider.tagging(Bed.settings("azure: {tags: api}")),
                            environment,
                            diverting(azure, real)));

            assertThat(Bed.tags(facts)).containsEntry("a", "b");
            assertThat(addresses)
                    .containsExactly("http://169.254.169.254", "https://" + authority, "https://" + resourceManager);
            assertThat(azure.calls(FakeAzure::isToken).getFirst().parameter("scope"))
                    .contains("https://" + resourceManager + "/.default");
        }
    }

    @Test
    void computeEnginesHostsAreGooglesOwnAndItsApiMayBePlainHttpOnLoopbackOnly() {
        Environment environment = Environment.of(Map.of());
        CloudProvider provider = CloudProviders.of(Cloud.GCE).orElseThrow();
        try (FakeGce gce = new FakeGce(Map.of());
                JdkTransport real = new JdkTransport(environment)) {
            Facts facts = read(
                    Cloud.GCE,
                    provider.openReader(
                            new CloudAccess(
                                    Bed.settings("gce: {tags: labels}"),
                                    environment,
                                    diverting(gce, real),
                                    Clocks.system()),
                            TagSelection.ALL));

            assertThat(Bed.tags(facts)).isEmpty();
            assertThat(addresses.stream().distinct())
                    .containsExactly("http://169.254.169.254", "https://compute.googleapis.com");
        }
        assertThatThrownBy(() -> provider.checkEnvironment(
                        Environment.of(Map.of("ROLECALL_GCE_COMPUTE_ENDPOINT", "http://compute.example.com"))))
                .hasMessageContaining("plain HTTP on loopback only");
    }

    @Test
    void resourceManagerMayBePlainHttpOnLoopbackOnly() {
        assertThatThrownBy(() -> AzureEndpoints.check(
                        Environment.of(Map.of("ROLECALL_AZURE_ARM_ENDPOINT", "http://arm.example.com"))))
                .hasMessageContaining("plain HTTP on loopback only");
    }

    @ParameterizedTest
    @CsvSource({
        "sys_vendor, Amazon EC2, k3s://n, AWS",
        "bios_version, 4.11.amazon, '', AWS",
        "chassis_asset_tag, 7783-7084-3265-9085-8269-3286-77, aws:///a/i-1, AZURE",
        "sys_vendor, Microsoft Corporation, '',",
        "sys_vendor, QEMU, rke2://n,",
        "sys_vendor, QEMU, aws:////i-1, AWS",
        "sys_vendor, QEMU, i-0aaa1111, AWS",
        "product_name, Google Compute Engine, '', GCE",
        "product_name, Google, '', GCE",
        "sys_vendor, Google, '',",
        "sys_vendor, QEMU, gce://p/z/n, GCE",
        "sys_vendor, QEMU, azure:///subscriptions/s, AZURE"
    })
    void theCloudIsToldFromDmiAndThenTheProviderId(String attribute, String value, String providerId, Cloud cloud) {
        Map<String, String> environment = Sandbox.environment();
        Scratch.write(Path.of(environment.get(Clouds.DMI_VARIABLE), attribute), value + "\n");

        try (Clouds clouds = new Clouds(CloudSettings.DEFAULT, Environment.of(environment), Clocks.system())) {
            assertThat(clouds.detect(providerId)).isEqualTo(Optional.ofNullable(cloud));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "aws:///eu-west-1b/i-0aaa1111bbbb2222c, '', https://ec2.eu-west-1.amazonaws.com",
        "aws:///cn-north-1a/i-0aaa1111bbbb2222c, '', https://ec2.cn-north-1.amazonaws.com.cn",
        "aws:////i-0aaa1111bbbb2222c, '', https://ec2.ap-south-1.amazonaws.com",
        "gce://shop-prod/europe-west1-b/vm, '', https://compute.googleapis.com",
        "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/v, '', https://management.azure.com",
        "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/v, AzureUSGovernment, https://management.usgovcloudapi.net"
    })
    void aBatchReadersHostFollowsTheNodeOrElseTheCaller(String providerId, String azureCloud, String host) {
        Map<String, String> variables = Map.of(
                "AWS_REGION",
                "ap-south-1",
                "AWS_ACCESS_KEY_ID",
                "a",
                "AWS_SECRET_ACCESS_KEY",
                "b",
                "AZURE_ENVIRONMENT",
                azureCloud,
                "AZURE_TENANT_ID",
                "t",
                "AZURE_CLIENT_ID",
                "c",
                "AZURE_CLIENT_SECRET",
                FakeAzure.CLIENT_SECRET,
                "GOOGLE_APPLICATION_CREDENTIALS",
                FakeGce.loginFile().toString());

        lookUpFromALaptop(providerId, variables);

        assertThat(addresses).last().isEqualTo(host);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "aws:///eu-west-1b/i-0aaa1111bbbb2222c",
                "gce://shop-prod/europe-west1-b/vm",
                "azure:///subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/virtualMachines/v"
            })
    void aLaptopWithNoCredentialsAsksNoMetadataService(String providerId) {
        assertThat(lookUpFromALaptop(providerId, Map.of())
                        .failure()
                        .orElseThrow()
                        .lacksCredentials())
                .isTrue();
        assertThat(addresses).isEmpty();
    }

    private Lookup lookUpFromALaptop(String providerId, Map<String, String> variables) {
        Environment environment = Environment.of(variables);
        Optional<Cloud> cloud = Clouds.named(providerId);
        try (FakeCloud fake = cloud.equals(Optional.of(Cloud.GCE)) ? new FakeGce(Map.of()) : new FakeAzure(Map.of());
                JdkTransport real = new JdkTransport(environment)) {
            return CloudProviders.of(cloud.orElseThrow())
                    .orElseThrow()
                    .openBatchReader(
                            new CloudAccess(CloudSettings.DEFAULT, environment, diverting(fake, real), Clocks.system()),
                            false)
                    .tryRead(List.of(new Query(
                            "n", providerId, Instant.EPOCH, cloud, false, _ -> Set.of(), TagsRead.NONE, false)))
                    .getFirst();
        }
    }
}
