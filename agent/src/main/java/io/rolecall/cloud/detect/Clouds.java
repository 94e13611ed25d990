package io.rolecall.cloud.detect;

import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.Collector;
import io.rolecall.cloud.JdkTransport;
import io.rolecall.cloud.Schedule;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.aws.AwsEndpoints;
import io.rolecall.cloud.aws.AwsReader;
import io.rolecall.cloud.azure.AzureEndpoints;
import io.rolecall.cloud.azure.AzureReader;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.support.Clocks;
import io.rolecall.support.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Random;

/** The one place that knows every cloud. */
public final class Clouds implements AutoCloseable {
    /** Where the machine's DMI attributes are, for tests. */
    public static final String DMI_VARIABLE = "ROLECALL_DMI_DIR";

    private static final String AZURE_ASSET_TAG = "7783-7084-3265-9085-8269-3286-77";

    private final CloudSettings settings;
    private final Environment environment;
    private final Clocks clocks;
    private final Optional<Cloud> certain;
    private final JdkTransport transport;

    /** Throws {@link UsageException} if an endpoint in the environment is not one. */
    public Clouds(CloudSettings settings, Environment environment, InstantSource clock) {
        this(settings, environment, Clocks.of(clock));
    }

    public Clouds(CloudSettings settings, Environment environment, Clocks clocks) {
        this.settings = settings;
        this.environment = environment;
        this.clocks = clocks;
        certain = settings.cloud()
                .or(() -> fromDmi(Path.of(environment.get(DMI_VARIABLE).orElse("/sys/class/dmi/id"))));
        transport = new JdkTransport(environment);
        AwsEndpoints.check(environment);
        AzureEndpoints.check(environment);
    }

    /** The cloud that the rules file names, else the one that DMI does, else the one in the Node's providerID. */
    public Optional<Cloud> detect(String providerId) {
        return certain.or(() -> named(providerId));
    }

    /** The cloud that a providerID names. On k3s and RKE2 it names none, even on a cloud's machine. */
    public static Optional<Cloud> named(String providerId) {
        if (providerId.startsWith("aws:") || providerId.matches("i-[0-9a-f]{8,17}")) {
            return Optional.of(Cloud.AWS);
        }
        return providerId.startsWith("azure:") ? Optional.of(Cloud.AZURE) : Optional.empty();
    }

    /** Whether the user has pointed a metadata address somewhere, and so means it to be called. */
    public boolean hasMetadataOverride() {
        return environment
                .get(AwsEndpoints.IMDS_VARIABLE)
                .or(() -> environment.get(AzureEndpoints.IMDS_VARIABLE))
                .isPresent();
    }

    /** The facts when {@link #detect} finds nothing. */
    public static Facts undetected() {
        return Facts.unread(Optional.empty())
                .afterFailure(
                        "neither DMI nor the Node's providerID says which cloud this is; set cloud to aws, azure or none in the rules file");
    }

    /** The clocks on which the collectors' times are given. */
    public Clocks clocks() {
        return clocks;
    }

    /** Reads every tag. */
    public Collector open(Cloud cloud) {
        return open(cloud, TagSelection.ALL);
    }

    /** Where each tag costs a request, this reads only those that the rules do. */
    public Collector open(Cloud cloud, RuleSet rules) {
        return open(cloud, TagSelection.of(rules, cloud));
    }

    public Collector open(Cloud cloud, TagSelection tags) {
        CloudReader reader = switch (cloud) {
            case AWS -> AwsReader.open(settings.aws(), environment, transport, clocks, tags);
            case AZURE -> AzureReader.open(settings.azure(), environment, transport);
            case NONE -> new NoCloud();
        };
        return new Collector(cloud, reader, new Schedule(settings, new Random()), clocks);
    }

    private static Optional<Cloud> fromDmi(Path directory) {
        // Instances on Xen name Amazon only in the BIOS version. Hyper-V has Azure's vendor, but not its asset tag.
        if (attribute(directory, "sys_vendor").equals("Amazon EC2")
                || attribute(directory, "bios_version").contains("amazon")) {
            return Optional.of(Cloud.AWS);
        }
        return attribute(directory, "chassis_asset_tag").equals(AZURE_ASSET_TAG)
                ? Optional.of(Cloud.AZURE)
                : Optional.empty();
    }

    private static String attribute(Path directory, String name) {
        try {
            return Files.readString(directory.resolve(name)).strip();
        } catch (IOException e) {
            return "";
        }
    }

    @Override
    public void close() {
        transport.close();
    }
}
