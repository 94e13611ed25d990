package io.rolecall.cloud.aws;

import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.process.Environment;
import java.net.URI;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;

/** Builds service clients that never look up their own region or credentials, and leave retrying to the {@link ReadPolicy}. */
record SdkClients(String region, Environment environment, Transport transport, Route route) {

    <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C build(
            B builder, String service, AwsCredentialsProvider credentials) {
        Optional<URI> endpoint = AwsEndpoints.override(environment, service);
        endpoint.ifPresent(builder::endpointOverride);
        return builder.region(Region.of(region))
                .credentialsProvider(credentials)
                .httpClient(new SdkBridge(transport, route))
                .defaultsMode(DefaultsMode.LEGACY)
                // The SDK refuses either of these together with an endpoint of one's own.
                .fipsEnabled(endpoint.isEmpty() && environment.isTrue("AWS_USE_FIPS_ENDPOINT"))
                .dualstackEnabled(endpoint.isEmpty() && environment.isTrue("AWS_USE_DUALSTACK_ENDPOINT"))
                .overrideConfiguration(settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .defaultProfileFile(ProfileFile.aggregator().build()))
                .build();
    }
}
