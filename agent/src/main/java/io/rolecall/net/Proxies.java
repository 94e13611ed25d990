package io.rolecall.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.core.Text;
import io.rolecall.process.Environment;
import io.rolecall.process.UsageException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY}, which the JDK does not read itself. */
public record Proxies(Environment environment) {

    /** An HTTP proxy, with the value of {@code Proxy-Authorization} if its URL had a user name. */
    public record Proxy(InetSocketAddress address, Optional<String> authorization) {

        /** Reads a proxy's URL. An error names the setting but not its value, which may hold a password. */
        public static Proxy parse(String setting, String url) {
            try {
                URI uri = new URI(url.contains("://") ? url : "http://" + url);
                if (uri.getHost() == null) {
                    throw new URISyntaxException("", "no host");
                }
                if (!"http".equalsIgnoreCase(uri.getScheme())) {
                    throw new UsageException(setting + " has the scheme " + Text.bare(uri.getScheme())
                            + ", and only http works, also for an https server; give a proxy as http://HOST:PORT");
                }
                return new Proxy(
                        InetSocketAddress.createUnresolved(uri.getHost(), uri.getPort() < 0 ? 80 : uri.getPort()),
                        Optional.ofNullable(uri.getUserInfo())
                                .map(user -> "Basic "
                                        + Base64.getEncoder()
                                                .encodeToString(
                                                        (user.contains(":") ? user : user + ":").getBytes(UTF_8))));
            } catch (URISyntaxException | IllegalArgumentException e) {
                throw new UsageException(setting + " is not a proxy's address; write it as http://HOST:PORT");
            }
        }
    }

    public Optional<Proxy> select(URI target) {
        String setting = "https".equals(target.getScheme()) ? "HTTPS_PROXY" : "HTTP_PROXY";
        List<String> exemptions = Text.pieces(Text.lowerAscii(either("NO_PROXY").orElse("")), ", ");
        if (exemptions.stream().anyMatch(exemption -> exempts(exemption, target))) {
            return Optional.empty();
        }
        return either(setting).map(url -> Proxy.parse(setting, url));
    }

    /** Judged from the text alone, so that nothing is looked up. */
    public static boolean isLoopback(URI uri) {
        return "localhost".equals(uri.getHost())
                || address(String.valueOf(uri.getHost()))
                        .filter(InetAddress::isLoopbackAddress)
                        .isPresent();
    }

    private Optional<String> either(String name) {
        return environment.get(name).or(() -> environment.get(Text.lowerAscii(name)));
    }

    private static boolean exempts(String exemption, URI target) {
        String host = Text.lowerAscii(String.valueOf(target.getHost()));
        if (exemption.contains("/")) {
            return address(host).filter(address -> inRange(address, exemption)).isPresent();
        }
        int port = target.getPort() >= 0 ? target.getPort() : "https".equals(target.getScheme()) ? 443 : 80;
        String domain = exemption.replaceFirst("^\\*?\\.", "").replaceFirst(":" + port + "$", "");
        return exemption.equals("*")
                || host.equals(domain)
                || host.endsWith("." + domain)
                || host.equals("[" + domain + "]");
    }

    private static boolean inRange(InetAddress address, String cidr) {
        int slash = cidr.indexOf('/');
        byte[] network =
                address(cidr.substring(0, slash)).map(InetAddress::getAddress).orElse(new byte[0]);
        String bits = cidr.substring(slash + 1);
        if (network.length != address.getAddress().length || !bits.matches("[0-9]{1,3}")) {
            return false;
        }
        BigInteger difference = new BigInteger(1, network).xor(new BigInteger(1, address.getAddress()));
        return difference.bitLength() <= network.length * Byte.SIZE - Integer.parseInt(bits);
    }

    private static Optional<InetAddress> address(String literal) {
        try {
            return Optional.of(InetAddress.ofLiteral(literal));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
