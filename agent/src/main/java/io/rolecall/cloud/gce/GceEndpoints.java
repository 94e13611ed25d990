package io.rolecall.cloud.gce;

import io.rolecall.core.Text;
import io.rolecall.net.Urls;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.net.URI;

/** The addresses of the metadata server, the Compute API and the service that issues tokens. */
record GceEndpoints(URI metadata, URI compute, URI tokens) {
    /** Google's own libraries read this too. It is a host and a port, with no scheme. */
    static final String METADATA_VARIABLE = "GCE_METADATA_HOST";

    static final String STANDARD_TOKENS = "https://oauth2.googleapis.com";

    /** Throws a usage error for a variable that holds no usable address. */
    static GceEndpoints of(Environment environment) {
        String host = environment.get(METADATA_VARIABLE).orElse("169.254.169.254");
        if (host.contains("/")) {
            throw new UsageException(
                    METADATA_VARIABLE + " is " + Text.quote(host) + "; give a host and a port, with no scheme");
        }
        return new GceEndpoints(
                Urls.parse(METADATA_VARIABLE, "http://" + host),
                Urls.forTokensIn(environment, "ROLECALL_GCE_COMPUTE_ENDPOINT")
                        .orElse(URI.create("https://compute.googleapis.com")),
                Urls.forTokensIn(environment, "ROLECALL_GCE_TOKEN_ENDPOINT").orElse(URI.create(STANDARD_TOKENS)));
    }
}
