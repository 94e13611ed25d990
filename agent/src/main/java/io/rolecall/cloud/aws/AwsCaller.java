package io.rolecall.cloud.aws;

import io.rolecall.cloud.CloudAccess;
import io.rolecall.cloud.CloudException;
import io.rolecall.process.Environment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;

/** The region and the credentials of whoever reads the fleet: a person's profile or, on EC2, the machine's own role. */
final class AwsCaller implements AwsCredentialSource.Host {
    private static final String REMEDY =
            "; run aws sso login, set AWS_PROFILE or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give the pod a role. They must allow "
                    + InstanceSearch.ACTION;

    private final Environment environment;
    private final AwsProfile profile;
    private final Optional<Imds> imds;
    private @Nullable String ownRegion;

    AwsCaller(CloudAccess access, boolean onThisCloud) {
        environment = access.environment();
        profile = new AwsProfile(environment);
        imds = onThisCloud && !environment.isTrue("AWS_EC2_METADATA_DISABLED")
                ? Optional.of(new Imds(AwsEndpoints.imds(environment), access.transport()))
                : Optional.empty();
    }

    Optional<String> configuredRegion() {
        return environment
                .get("AWS_REGION")
                .or(() -> environment.get("AWS_DEFAULT_REGION"))
                .or(profile::region);
    }

    /** The region of a Node that names none: the configured one, else this machine's. */
    synchronized Optional<String> region() throws CloudException {
        if (configuredRegion().isPresent() || imds.isEmpty()) {
            return configuredRegion();
        }
        if (ownRegion == null) {
            try {
                ownRegion = imds.get().machine().get("region").orElseThrow();
            } catch (CloudException e) {
                throw new CloudException(
                        e.kind(),
                        e.route(),
                        "the Node names no region, and IMDS does not give this machine's; set AWS_REGION");
            }
        }
        return Optional.of(ownRegion);
    }

    @Override
    public Optional<AwsCredentials> userProfile(String region) throws CloudException {
        return profile.credentials(region);
    }

    @Override
    public synchronized Optional<String> instanceProfile() throws CloudException {
        Optional<String> document;
        try {
            document = imds.isPresent() ? imds.get().credentials() : Optional.empty();
        } catch (CloudException e) {
            throw CloudException.noCredentials(e.kind(), "there are no AWS credentials, and IMDS gives none" + REMEDY);
        }
        if (document.isEmpty()) {
            throw CloudException.noCredentials(CloudException.Kind.REFUSED, "there are no AWS credentials" + REMEDY);
        }
        return document;
    }
}
