package io.rolecall.cloud.providers;

import io.rolecall.cloud.CloudOption;
import io.rolecall.cloud.CloudProvider;
import io.rolecall.cloud.aws.AwsProvider;
import io.rolecall.cloud.azure.AzureProvider;
import io.rolecall.cloud.gce.GceProvider;
import io.rolecall.core.facts.Cloud;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The list of clouds. It is the only class outside a cloud's package that refers to that package. */
public final class CloudProviders {
    private CloudProviders() {}

    /** The provider of each real cloud, in the order in which they are tried. */
    public static List<CloudProvider> all() {
        return Stream.of(Cloud.values()).flatMap(cloud -> of(cloud).stream()).toList();
    }

    public static Optional<CloudProvider> of(Cloud cloud) {
        return switch (cloud) {
            case AWS -> Optional.of(new AwsProvider());
            case AZURE -> Optional.of(new AzureProvider());
            case GCE -> Optional.of(new GceProvider());
            case NONE -> Optional.empty();
        };
    }

    /** The option by which a rules file chooses what counts as a tag, on a cloud that has one. */
    public static Optional<CloudOption.Several> tagOriginsOption(Cloud cloud) {
        return of(cloud).stream()
                .flatMap(provider -> provider.options().stream())
                .filter(CloudOption.Several.class::isInstance)
                .map(CloudOption.Several.class::cast)
                .findFirst();
    }
}
