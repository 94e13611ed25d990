package io.rolecall.cloud.aws;

import io.rolecall.cloud.CloudException;
import io.rolecall.core.Text;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFile;

/** The profile that the AWS CLI would use. The SDK does the work: keys, SSO, assumed roles and credential processes. */
final class AwsProfile {
    private static final List<String> CREDENTIAL_SETTINGS = List.of(
            "aws_access_key_id", "role_arn", "sso_session", "sso_start_url", "credential_process", "login_session");
    private static final int MAX_MESSAGE = 200;

    private final Optional<String> named;
    private final String name;
    private final ProfileFile files;
    private @Nullable AwsCredentialsProvider provider;

    AwsProfile(Environment environment) {
        named = environment.get("AWS_PROFILE").or(() -> environment.get("AWS_DEFAULT_PROFILE"));
        name = named.orElse("default");
        ProfileFile.Aggregator both = ProfileFile.aggregator();
        read(environment, "AWS_SHARED_CREDENTIALS_FILE", "credentials", ProfileFile.Type.CREDENTIALS)
                .ifPresent(both::addFile);
        read(environment, "AWS_CONFIG_FILE", "config", ProfileFile.Type.CONFIGURATION)
                .ifPresent(both::addFile);
        files = both.build();
    }

    private static Optional<ProfileFile> read(
            Environment environment, String variable, String standard, ProfileFile.Type type) {
        Path file = environment
                .get(variable)
                .map(Path::of)
                .or(() -> environment.get("HOME").map(home -> Path.of(home, ".aws", standard)))
                .filter(Files::isRegularFile)
                .orElse(null);
        try {
            return Optional.ofNullable(file)
                    .map(path -> ProfileFile.builder().content(path).type(type).build());
        } catch (RuntimeException e) {
            throw new UsageException(
                    file + " cannot be read as an AWS " + standard + " file; try it with aws configure list");
        }
    }

    Optional<String> region() {
        return setting("region");
    }

    /** Empty if the profile holds no credentials, so that the next source may be tried. */
    synchronized Optional<AwsCredentials> credentials(String region) throws CloudException {
        if (named.isPresent() && files.profile(name).isEmpty()) {
            throw unusable("is in neither ~/.aws/config nor ~/.aws/credentials; correct AWS_PROFILE");
        }
        if (CREDENTIAL_SETTINGS.stream().allMatch(setting -> setting(setting).isEmpty())) {
            return Optional.empty();
        }
        if (setting("mfa_serial").isPresent() && setting("role_arn").isPresent()) {
            throw unusable(
                    "has mfa_serial, and Rolecall cannot ask for a code; first run: eval \"$(aws configure export-credentials --format env)\"");
        }
        try {
            if (provider == null) {
                // To assume a role, the SDK looks for a region of its own accord, and would end by dialling IMDS.
                System.getProperties().putIfAbsent("aws.region", region);
                provider = ProfileCredentialsProvider.builder()
                        .profileFile(files)
                        .profileName(name)
                        .build();
            }
            return Optional.of(provider.resolveCredentials());
        } catch (RuntimeException e) {
            // What follows the bracket is a request's id, and the causes below may quote a process's output.
            String cause = String.valueOf(e.getMessage()).replaceFirst("(?s) \\((Service|SDK).*", "");
            throw unusable("gives no credentials (" + Text.abbreviate(Text.printable(cause), MAX_MESSAGE)
                    + "); if it uses SSO, run aws sso login, and otherwise try it with aws sts get-caller-identity");
        }
    }

    private Optional<String> setting(String setting) {
        return files.profile(name).flatMap(profile -> profile.property(setting));
    }

    private CloudException unusable(String why) {
        return CloudException.noCredentials(
                CloudException.Kind.REFUSED, "the AWS profile " + Text.quote(name) + " " + why);
    }
}
