package io.rolecall.kube.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.process.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigTest {
    @TempDir
    Path directory;

    @Test
    void itIsParsedAgainOnlyWhenItHasBeenRewritten() throws IOException {
        Kubeconfig kubeconfig = new Kubeconfig(List.of(write("c", "first")), Optional.empty());
        KubeconfigSettings settings = new KubeconfigSettings(kubeconfig, Environment.of(Map.of()));

        assertThat(kubeconfig.current()).isSameAs(kubeconfig);
        assertThat(authorization(settings)).isEqualTo("Bearer first");

        write("c", "rotated");
        assertThat(authorization(settings)).isEqualTo("Bearer rotated");
    }

    @Test
    void switchingTheCurrentContextDoesNotSendAnotherClustersToken() throws IOException {
        KubeconfigSettings settings = new KubeconfigSettings(
                new Kubeconfig(List.of(write("c", "first")), Optional.empty()), Environment.of(Map.of()));

        write("other", "first");

        assertThat(authorization(settings)).isEqualTo("Bearer first");
    }

    private Path write(String context, String token) throws IOException {
        return Files.writeString(directory.resolve("config"), """
            current-context: %s
            contexts: [{name: c, context: {cluster: c, user: u}}, {name: other, context: {cluster: other, user: other}}]
            clusters: [{name: c, cluster: {server: "https://127.0.0.1:1"}}, {name: other, cluster: {server: "https://127.0.0.1:2"}}]
            users: [{name: u, user: {token: %s}}, {name: other, user: {token: others}}]
            """.formatted(context, token));
    }

    private static String authorization(KubeconfigSettings settings) throws IOException {
        return settings.credentials().current().headers().getFirst().getValue();
    }
}
