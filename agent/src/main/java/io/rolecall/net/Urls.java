package io.rolecall.net;

import io.rolecall.core.Text;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;

/** Reads the addresses that users give. */
public final class Urls {
    private Urls() {}

    /** {@code setting} is what an error calls the value. */
    public static URI parse(String setting, String value) {
        try {
            URI uri = new URI(value.replaceFirst("/+$", ""));
            if (uri.getHost() != null && List.of("http", "https").contains(String.valueOf(uri.getScheme()))) {
                return uri;
            }
        } catch (URISyntaxException e) {
            throw new UsageException(setting + " is " + Text.quote(value) + ", which is not a URL: " + e.getReason());
        }
        throw new UsageException(
                setting + " is " + Text.quote(value) + "; give a URL that starts with http:// or https://");
    }

    /** The variable as an HTTP or HTTPS address with no trailing slash. */
    public static Optional<URI> in(Environment environment, String variable) {
        return environment.get(variable).map(value -> parse(variable, value));
    }

    /** The variable as an address that is sent a token. It must be HTTPS or on loopback, so that the token never leaves in clear text. */
    public static Optional<URI> forTokensIn(Environment environment, String variable) {
        Optional<URI> url = in(environment, variable);
        if (url.isPresent() && !url.get().getScheme().equals("https") && !Proxies.isLoopback(url.get())) {
            throw new UsageException(
                    variable + " would send a token in clear text; use https://, or plain HTTP on loopback only");
        }
        return url;
    }
}
