package io.rolecall.cloud.aws;

import io.rolecall.core.Text;
import io.rolecall.net.Urls;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** The addresses that the environment gives, under the names that every AWS SDK uses. */
public final class AwsEndpoints {
    public static final String IMDS_VARIABLE = "AWS_EC2_METADATA_SERVICE_ENDPOINT";

    static final String EC2 = "EC2";
    static final String AUTO_SCALING = "AUTO_SCALING";
    static final String STS = "STS";

    private AwsEndpoints() {}

    /** Fails now, as a usage error, on what would otherwise fail at every read. */
    public static void check(Environment environment) {
        imds(environment);
        List.of(EC2, AUTO_SCALING, STS).forEach(service -> override(environment, service));
    }

    static URI imds(Environment environment) {
        String mode = environment.get(IMDS_VARIABLE + "_MODE").orElse("IPv4");
        String standard = switch (Text.lowerAscii(mode)) {
            case "ipv4" -> "http://169.254.169.254";
            case "ipv6" -> "http://[fd00:ec2::254]";
            default -> throw new UsageException(IMDS_VARIABLE + "_MODE is " + Text.quote(mode) + "; use IPv4 or IPv6");
        };
        return Urls.in(environment, IMDS_VARIABLE).orElseGet(() -> URI.create(standard));
    }

    /** Empty leaves it to the SDK, which knows each partition's hosts. */
    static Optional<URI> override(Environment environment, String service) {
        return Urls.in(environment, "AWS_ENDPOINT_URL_" + service).or(() -> Urls.in(environment, "AWS_ENDPOINT_URL"));
    }
}
