package io.rolecall.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigTest {
    private static final String FILE = """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: u}}]
            clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}]
            users: [{name: u, user: {token: %s}}]
            """;

    @Test
    void itIsParsedAgainOnlyWhenItHasBeenRewritten(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("config"), FILE.formatted("first"));
        Kubeconfig kubeconfig = new Kubeconfig(List.of(file));
        Supplier<String> token = kubeconfig.toConfig().getOauthTokenProvider()::getToken;

        assertThat(kubeconfig.current()).isSameAs(kubeconfig);
        assertThat(token.get()).isEqualTo("first");

        Files.writeString(file, FILE.formatted("rotated"));
        assertThat(token.get()).isEqualTo("rotated");
    }
}
