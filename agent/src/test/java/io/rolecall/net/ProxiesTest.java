package io.rolecall.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rolecall.process.Environment;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                         | https://api.example.com     | true
            *                          | https://api.example.com     | false
            'a.test, .example.com'     | https://api.example.com     | false
            EXAMPLE.com                | https://api.example.com     | false
            ample.com                  | https://api.example.com     | true
            example.com:8443           | https://api.example.com     | true
            example.com:443            | https://api.example.com     | false
            192.0.2.0/24               | https://192.0.2.7           | false
            192.0.2.0/30               | https://192.0.2.7           | true
            2001:db8::/32              | https://[2001:db8::1]       | false
            ''                         | http://api.example.com      | false
            """)
    void noProxyExemptsDomainsPortsAndRanges(String noProxy, URI target, boolean proxied) {
        Proxies proxies =
                new Proxies(Environment.of(Map.of("https_proxy", "proxy.example.com:3128", "NO_PROXY", noProxy)));

        assertThat(proxies.select(target).isPresent()).isEqualTo(proxied);
    }

    @Test
    void aPasswordIsSentButNeverShown() {
        assertThat(Proxies.Proxy.parse("HTTPS_PROXY", "http://me:p%40ss@proxy.example.com")
                        .authorization())
                .contains("Basic bWU6cEBzcw==");
        assertThatThrownBy(() -> Proxies.Proxy.parse("HTTPS_PROXY", "socks5://me:secret@proxy.example.com"))
                .hasMessage(
                        "HTTPS_PROXY has the scheme socks5, and only http works, also for an https server; give a proxy as http://HOST:PORT");
    }
}
