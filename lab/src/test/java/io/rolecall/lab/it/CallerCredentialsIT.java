package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.Sandbox;
import io.rolecall.lab.http.Tls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** The credentials with which the packaged command reads the clouds from a laptop or a CI job. */
class CallerCredentialsIT extends FleetScene {
    private final Path home = Scratch.directory("home");

    private Launch caller(FakeCloud cloud) {
        return Launch.awayFrom(cloud)
                .offline()
                .env("KUBECONFIG", admin().kubeconfig().toString())
                .env("HOME", home.toString())
                .env("PATH", home + ":/usr/bin:/bin")
                .flags("--all", selector);
    }

    private Path write(String name, String content) {
        Path file = home.resolve(name);
        Unchecked.run(() -> Files.createDirectories(file.getParent()));
        Scratch.write(file, content).toFile().setExecutable(true);
        return file;
    }

    /** The logins have this expiry, and can be renewed with this token. */
    private void writeProfiles(Instant expiry, String refreshToken) {
        write(".aws/credentials", "[default]\naws_access_key_id = AKIADEFAULT\naws_secret_access_key = SECRET\n");
        Path process = write(
                "process",
                "#!/bin/sh\necho '{\"Version\": 1, \"AccessKeyId\": \"AKIAPROCESS\", \"SecretAccessKey\": \"SECRET\"}'");
        write(".aws/config", """
                [profile role]
                role_arn = arn:aws:iam::123456789012:role/reader
                source_profile = default
                [profile role-of-the-machine]
                role_arn = arn:aws:iam::123456789012:role/reader
                credential_source = Ec2InstanceMetadata
                [profile role-of-the-container]
                role_arn = arn:aws:iam::123456789012:role/reader
                credential_source = EcsContainer
                [profile web]
                role_arn = arn:aws:iam::123456789012:role/reader
                web_identity_token_file = %s
                [profile process]
                credential_process = %s
                [profile login]
                login_session = operator
                [profile older-sso]
                sso_region = us-east-1
                sso_start_url = https://corp.example/start
                sso_account_id = 123456789012
                sso_role_name = Reader
                [profile sso]
                sso_session = corp
                sso_account_id = 123456789012
                sso_role_name = Reader
                [sso-session corp]
                sso_region = us-east-1
                sso_start_url = https://corp.example/start
                """.formatted(write("token", FakeAws.POD_TOKEN), process));
        String expiresAt = expiry.truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode sso = Json.object()
                .put("accessToken", FakeAws.SSO_TOKEN)
                .put("expiresAt", expiresAt)
                .put("refreshToken", refreshToken)
                .put("clientId", "client")
                .put("clientSecret", "SECRET")
                .put("region", "us-east-1")
                .put("startUrl", "https://corp.example/start")
                .put("registrationExpiresAt", "2099-01-01T00:00:00Z");
        write(".aws/sso/cache/" + cacheName("SHA-1", "corp"), Json.write(sso));
        write(".aws/sso/cache/" + cacheName("SHA-1", "https://corp.example/start"), Json.write(sso));
        ObjectNode login = Json.object()
                .put("clientId", "client")
                .put("refreshToken", refreshToken)
                .put("dpopKey", Shell.output("openssl", "ecparam", "-genkey", "-name", "prime256v1", "-noout"));
        login.putObject("accessToken")
                .put("accessKeyId", "ASIALOGIN")
                .put("secretAccessKey", "SECRETkey")
                .put("sessionToken", "SECRETsession")
                .put("accountId", "123456789012")
                .put("expiresAt", expiresAt);
        write(".aws/login/cache/" + cacheName("SHA-256", "operator"), Json.write(login));
    }

    private static String cacheName(String digest, String session) {
        return HexFormat.of()
                        .formatHex(Unchecked.get(() -> MessageDigest.getInstance(digest))
                                .digest(session.getBytes(UTF_8)))
                + ".json";
    }

    private void assertSignedBy(String keyId) {
        assertThat(aws.calls(FakeAws::isEc2))
                .singleElement()
                .matches(call -> call.header("authorization").contains(keyId));
    }

    @ParameterizedTest
    @CsvSource({
        "'', AKIADEFAULT",
        "role, ASIAASSUMED",
        "role-of-the-machine, ASIAASSUMED",
        "role-of-the-container, ASIAASSUMED",
        "web, ASIAIRSA",
        "process, AKIAPROCESS",
        "sso, ASIASSO",
        "older-sso, ASIASSO",
        "login, ASIALOGIN"
    })
    void eachKindOfAwsProfileSignsTheRequest(String profile, String keyId) {
        machine("gpu");
        writeProfiles(Instant.now().plusSeconds(3600), "revoked");
        Launch launch = caller(aws).env("AWS_PROFILE", profile);
        if (profile.startsWith("role-of-the")) {
            launch.env("AWS_EC2_METADATA_SERVICE_ENDPOINT", aws.uri().toString())
                    .env("AWS_CONTAINER_CREDENTIALS_FULL_URI", aws.uri() + FakeAws.POD_IDENTITY_PATH)
                    .env("AWS_CONTAINER_AUTHORIZATION_TOKEN", FakeAws.POD_TOKEN);
        }

        assertThat(launch.run("facts").check()).contains("node-role=gpu");
        assertSignedBy(keyId);
    }

    @ParameterizedTest
    @CsvSource({"sso, ASIASSO", "login, ASIALOGIN"})
    void anAwsLoginThatHasExpiredIsRenewed(String profile, String keyId) {
        machine("gpu");
        writeProfiles(Instant.now().minusSeconds(3600), FakeAws.REFRESH_TOKEN);

        assertThat(caller(aws).env("AWS_PROFILE", profile).run("facts").check()).contains("node-role=gpu");
        assertThat(aws.calls(call -> call.path().endsWith("/token"))).hasSize(1);
        assertSignedBy(keyId);
    }

    @Test
    void aWebIdentityThatStsRefusesIsNamed() {
        machine("gpu");

        Shell.Result result = caller(aws)
                .env("AWS_ROLE_ARN", "arn")
                .env("AWS_WEB_IDENTITY_TOKEN_FILE", write("token", "another").toString())
                .run("facts");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out() + result.err()).contains("sts:AssumeRoleWithWebIdentity", "InvalidIdentityToken");
    }

    @Test
    void aCiJobsWebIdentityIsUsed() {
        machine("gpu");

        caller(aws)
                .env("AWS_ROLE_ARN", "arn")
                .env(
                        "AWS_WEB_IDENTITY_TOKEN_FILE",
                        write("token", FakeAws.POD_TOKEN).toString())
                .run("facts")
                .check();

        assertSignedBy("ASIAIRSA");
    }

    @ParameterizedTest
    @CsvSource({
        "'', there are no AWS credentials",
        "sso, run aws sso login",
        "login, gives no credentials",
        "absent, correct AWS_PROFILE"
    })
    void missingAwsCredentialsGiveOneMessage(String profile, String remedy) {
        machine("gpu");
        machine("worker");
        if (!profile.isEmpty()) {
            writeProfiles(Instant.now().minusSeconds(3600), "revoked");
        }

        Shell.Result result = caller(aws).env("AWS_PROFILE", profile).run("plan");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).contains(remedy).doesNotContain(FakeAws.SSO_TOKEN);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cli",
                "secret",
                "wrong secret",
                "certificate",
                "pfx",
                "workload",
                "managed",
                "signed out",
                "none"
            })
    void eachKindOfAzureCredentialGetsAToken(String kind) {
        FakeAzure azure = own(new FakeAzure(Map.of("node-role", "gpu")));
        FakeAzure entra = own(new FakeAzure(FakeAzure.Shape.VM, Map.of(), true));
        member(unique("vm"), azure.providerId());
        Launch launch = caller(azure)
                .env("AZURE_AUTHORITY_HOST", entra.uri().toString())
                .javaOptions(Tls.trustOptions());
        if (List.of("secret", "wrong secret", "certificate", "pfx", "workload").contains(kind)) {
            launch.env("AZURE_TENANT_ID", "tenant").env("AZURE_CLIENT_ID", "client");
        }
        switch (kind) {
            case "cli" ->
                write(
                        "az",
                        "#!/bin/sh\necho '{\"accessToken\": \"%s\", \"expiresOn\": \"2099-01-01 00:00:00.000000\", \"expires_on\": 4070908800}'"
                                .formatted(FakeAzure.ACCESS_TOKEN));
            case "signed out" ->
                write("az", "#!/bin/sh\necho \"ERROR: Please run 'az login' to setup account.\" >&2; exit 1");
            case "secret" -> launch.env("AZURE_CLIENT_SECRET", FakeAzure.CLIENT_SECRET);
            case "wrong secret" -> launch.env("AZURE_CLIENT_SECRET", "SECRETold");
            case "certificate" -> launch.env("AZURE_CLIENT_CERTIFICATE_PATH", keyAndCertificate());
            case "pfx" -> {
                String pfx = home.resolve("principal.pfx").toString();
                Shell.output(
                        "openssl",
                        "pkcs12",
                        "-export",
                        "-in",
                        keyAndCertificate(),
                        "-passout",
                        "pass:SECRET",
                        "-out",
                        pfx);
                launch.env("AZURE_CLIENT_CERTIFICATE_PATH", pfx).env("AZURE_CLIENT_CERTIFICATE_PASSWORD", "SECRET");
            }
            case "workload" ->
                launch.env(
                        "AZURE_FEDERATED_TOKEN_FILE",
                        write("token", FakeAzure.FEDERATED_TOKEN).toString());
            case "managed" -> Sandbox.environment(azure).forEach(launch::env);
            default -> {}
        }

        Shell.Result result = launch.run("facts");

        if (kind.equals("none") || kind.equals("signed out")) {
            assertThat(result.exit()).isEqualTo(1);
            assertThat(result.err()).hasLineCount(1).contains("there are no Azure credentials", "run az login");
        } else if (kind.equals("wrong secret")) {
            assertThat(result.exit()).isEqualTo(1);
            assertThat(result.out() + result.err())
                    .contains("the service principal's secret")
                    .doesNotContain("SECRETold");
        } else {
            assertThat(result.check()).contains("node-role=gpu");
        }
    }

    private String keyAndCertificate() {
        String pem = Shell.output(
                "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=ci", "-keyout", "-");
        return write("principal.pem", pem).toString();
    }
}
