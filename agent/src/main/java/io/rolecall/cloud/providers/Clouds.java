package io.rolecall.cloud.providers;

import io.rolecall.cloud.BatchReader;
import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudProvider;
import io.rolecall.cloud.CloudReader;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.ReadPolicy;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.http.JdkTransport;
import io.rolecall.cloud.local.Collector;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import io.rolecall.time.Clocks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;

/** Tells which cloud this machine is in, without contacting any, and opens a collector for it. */
public final class Clouds implements AutoCloseable {
    /** Where the machine's DMI attributes are, for tests. */
    public static final String DMI_VARIABLE = "ROLECALL_DMI_DIR";

    private final CloudSettings settings;
    private final Environment environment;
    private final Clocks clocks;
    private final Optional<Cloud> certain;
    private final JdkTransport transport;

    /** Throws {@link UsageException} if an endpoint in the environment is not one. */
    public Clouds(CloudSettings settings, Environment environment, Clocks clocks) {
        this.settings = settings;
        this.environment = environment;
        this.clocks = clocks;
        certain = settings.cloud().or(this::fromDmi);
        transport = new JdkTransport(environment);
        CloudProviders.all().forEach(provider -> provider.checkEnvironment(environment));
    }

    /** The cloud that the rules file names, else the one that DMI does, else the one in the Node's providerID. */
    public Optional<Cloud> detect(String providerId) {
        return certain.or(() -> named(providerId));
    }

    /** The cloud that a providerID names. On k3s and RKE2 it names none, even on a cloud's machine. */
    public static Optional<Cloud> named(String providerId) {
        return first(provider -> provider.matchesProviderId(providerId));
    }

    /** The facts when {@link #detect} finds nothing. */
    public static Facts undetected() {
        return Facts.unread(Optional.empty())
                .afterFailure("neither DMI nor the Node's providerID says which cloud this is; set cloud to "
                        + Cloud.choices() + " in the rules file");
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
        CloudAccess access = new CloudAccess(settings, environment, transport, clocks);
        CloudReader reader = CloudProviders.of(cloud)
                .map(provider -> provider.openReader(access, tags))
                .orElseGet(NoCloud::new);
        return new Collector(cloud, reader, settings, new ReadPolicy(new Random()), clocks);
    }

    /** Whether there is evidence that this very machine is in the cloud. The rules file is none, since laptops read it too. */
    public boolean mayBeOn(Cloud cloud) {
        return fromDmi()
                .map(cloud::equals)
                .orElseGet(() -> CloudProviders.of(cloud)
                        .flatMap(provider -> environment.get(provider.metadataVariable()))
                        .isPresent());
    }

    /** The cloud of any Node: the one that the rules file names, else that of its providerID, else that of its name. */
    public Optional<Cloud> cloudOf(NodeState node) {
        return settings.cloud()
                .or(() -> named(node.providerId()))
                .or(() -> first(provider -> provider.matchesNodeName(node.name())));
    }

    /** A reader of any Node's facts from its cloud's API, with the caller's usual credentials. */
    public BatchReader openBatchReader() {
        CloudAccess access = new CloudAccess(settings, environment, transport, clocks);
        return new AnyCloudBatchReader(provider -> provider.openBatchReader(access, mayBeOn(provider.cloud())));
    }

    private Optional<Cloud> fromDmi() {
        Path directory = Path.of(environment.get(DMI_VARIABLE).orElse("/sys/class/dmi/id"));
        return first(provider -> provider.matchesDmi(name -> attribute(directory, name)));
    }

    private static Optional<Cloud> first(Predicate<CloudProvider> test) {
        return CloudProviders.all().stream()
                .filter(test)
                .map(CloudProvider::cloud)
                .findFirst();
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
