package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.lab.http.Tls;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Each kind of file that Google's application default credentials may be. */
class GoogleCredentialsIT extends FleetScene {
    private static final String TOKENS = "https://oauth2.googleapis.com/token";

    private final FakeGce gce = own(new FakeGce(Map.of("node-role", "worker")));

    /** The services that a file may name besides Google's token service: a CI system's, and the one that impersonates an account. */
    private final FakeServer others = own(new FakeServer(true) {
        @Override
        protected Reply answer(Call call) {
            return Reply.json(
                    200,
                    call.path().endsWith(":generateAccessToken")
                            ? Json.object()
                                    .put("accessToken", FakeGce.ACCESS_TOKEN)
                                    .put("expireTime", "2099-01-01T00:00:00Z")
                            : Json.object().put("value", "SECRETjob"));
        }
    });

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gcloud",
                "key",
                "impersonation",
                "workforce login",
                "federation by file",
                "federation by URL",
                "federation by program",
                "federation from AWS",
                "federation with impersonation"
            })
    void eachKindGetsAToken(String kind) {
        assertThat(facts(kind).check()).contains("node-role=worker");
        assertThat(others.calls()).hasSize(kind.matches(".*(impersonation|URL)") ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"revoked", "none"})
    void withoutUsableOnesThereIsOneMessage(String kind) {
        Shell.Result result = facts(kind);

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err())
                .hasLineCount(1)
                .contains("gcloud auth application-default login")
                .doesNotContain("SECRET");
    }

    private Shell.Result facts(String kind) {
        member(unique("gke"), gce.providerId());
        Launch launch = Launch.awayFrom(gce)
                .offline()
                .env("KUBECONFIG", admin().kubeconfig().toString())
                .env("SSL_CERT_FILE", Tls.certificate().toString());
        switch (kind) {
            case "gcloud" ->
                launch.env("CLOUDSDK_CONFIG", FakeGce.loginFile().getParent().toString());
            case "federation by program" -> launch.env("GOOGLE_EXTERNAL_ACCOUNT_ALLOW_EXECUTABLES", "1");
            case "federation from AWS" -> launch.withAwsKeys().env("AWS_REGION", "us-east-1");
            default -> {}
        }
        if (!kind.matches("gcloud|none")) {
            launch.env(
                    "GOOGLE_APPLICATION_CREDENTIALS",
                    Scratch.file("credentials.json", Json.write(file(kind))).toString());
        }
        return launch.run("facts", selector);
    }

    private ObjectNode file(String kind) {
        return switch (kind) {
            case "key" ->
                Json.object()
                        .put("type", "service_account")
                        .put("client_id", "1")
                        .put("client_email", "ci@shop-prod.iam.example")
                        .put("private_key_id", "1")
                        .put("private_key", Shell.output("openssl", "genrsa", "2048"))
                        .put("token_uri", TOKENS);
            case "revoked" -> login("SECRETold");
            case "workforce login" ->
                login(FakeGce.REFRESH_TOKEN)
                        .put("type", "external_account_authorized_user")
                        .put("token_url", TOKENS);
            case "impersonation" ->
                impersonating(Json.object().put("type", "impersonated_service_account"))
                        .set("source_credentials", login(FakeGce.REFRESH_TOKEN));
            case "federation with impersonation" -> impersonating(file("federation by file"));
            default ->
                Json.object()
                        .put("type", "external_account")
                        .put(
                                "audience",
                                "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/ci")
                        .put("subject_token_type", "urn:ietf:params:oauth:token-type:jwt")
                        .put("token_url", TOKENS)
                        .set("credential_source", source(kind));
        };
    }

    private static ObjectNode login(String refreshToken) {
        return Json.object()
                .put("type", "authorized_user")
                .put("client_id", "c")
                .put("client_secret", "SECRET")
                .put("refresh_token", refreshToken);
    }

    private ObjectNode impersonating(ObjectNode file) {
        return file.put(
                "service_account_impersonation_url",
                others.uri() + "/v1/projects/-/serviceAccounts/ci@shop-prod.iam.example:generateAccessToken");
    }

    private ObjectNode source(String kind) {
        ObjectNode source = Json.object();
        switch (kind) {
            case "federation by file" ->
                source.put("file", Scratch.file("token", "SECRETjob").toString());
            case "federation by URL" ->
                source.put("url", others.uri() + "/job")
                        .putObject("format")
                        .put("type", "json")
                        .put("subject_token_field_name", "value");
            case "federation by program" -> {
                Path program = Scratch.file("token", """
                        #!/bin/sh
                        echo '{"version": 1, "success": true, "token_type": "urn:ietf:params:oauth:token-type:jwt", "id_token": "SECRETjob"}'
                        """);
                program.toFile().setExecutable(true);
                source.putObject("executable").put("command", program.toString());
            }
            // The library signs a request for this address and hands it to Google, but does not send it.
            case "federation from AWS" ->
                source.put("environment_id", "aws1")
                        .put("regional_cred_verification_url", others.uri() + "/?Action=GetCallerIdentity");
            default -> throw new IllegalArgumentException(kind);
        }
        return source;
    }
}
