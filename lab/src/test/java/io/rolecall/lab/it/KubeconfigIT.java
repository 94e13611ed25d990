package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Child;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.ControlPlane;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.Tls;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives each kubeconfig to kubectl and to Rolecall. Rolecall must act as the very same user, by the apiserver's own record,
 * or else refuse with the name of the field.
 */
class KubeconfigIT {
    private static final Path FILES = Scratch.directory("kubeconfigs");
    private static final String EXEC_V1 = "client.authentication.k8s.io/v1";
    private static final AtomicInteger NAMES = new AtomicInteger();

    /** Each name has a key in NAME.key, and a certificate for the user of that name in NAME.crt. */
    private static final String MAKE_FILES = """
            openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=clients -keyout ca.key -out clients.crt
            issue() { openssl req -x509 -key $1.key -subj /O=system:masters/CN=$1 -CA ${2:-clients}.crt -CAkey ${3:-ca}.key -out $1.crt; }
            openssl genrsa -traditional -out pkcs1.key 2048
            openssl genrsa -out pkcs8.key 2048
            openssl ecparam -name prime256v1 -genkey -noout -out sec1.key
            openssl ecparam -name secp384r1 -genkey -out withparams.key
            openssl ecparam -name secp521r1 -genkey -noout -out p521.key
            openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ecpkcs8.key
            openssl genpkey -algorithm ed25519 -out ed25519.key
            for name in middle chained crlf annotated combined encrypted; do cp sec1.key $name.key; done
            for name in pkcs1 pkcs8 sec1 withparams p521 ecpkcs8 ed25519 middle crlf annotated combined encrypted; do issue $name; done
            openssl genpkey -algorithm ed25519 -out chained.key
            issue chained middle middle
            cat middle.crt >>chained.crt
            sed -i 's/$/\\r/' crlf.key crlf.crt
            openssl x509 -in annotated.crt -text -out text && mv text annotated.crt
            cat combined.key combined.crt >both && cp both combined.key && cp both combined.crt
            openssl pkcs8 -topk8 -in sec1.key -passout pass:x -out encrypted.key
            """;

    private static final ControlPlane CLUSTER = start();
    private static final Access ADMIN = CLUSTER.admin().access();
    private static final String TOKEN = "token: " + ADMIN.token();
    private static final String SERVER = "server: \"" + ADMIN.server() + "\"";
    private static final String TRUSTED = SERVER + ", certificate-authority: \"" + ADMIN.certificate() + "\"";

    private final Map<String, String> environment = new HashMap<>(Map.of("PATH", "/usr/bin:/bin"));
    private final List<String> flags = new ArrayList<>();

    private static ControlPlane start() {
        Shell.run(new ProcessBuilder("bash", "-ec", MAKE_FILES).directory(FILES.toFile()))
                .check();
        ControlPlane cluster = new ControlPlane(
                "--client-ca-file=" + FILES.resolve("clients.crt"),
                "--audit-policy-file=" + Scratch.file("audit.yaml", """
                        apiVersion: audit.k8s.io/v1
                        kind: Policy
                        omitStages: [RequestReceived]
                        rules: [{level: Metadata, verbs: [list], resources: [{resources: [nodes]}]}]
                        """));
        new LabNode(cluster.admin(), "seen").register();
        cluster.admin()
                .kubectl("create", "clusterrole", "viewer", "--verb=list", "--resource=nodes,pods")
                .check();
        cluster.admin()
                .kubectl(
                        "create",
                        "clusterrolebinding",
                        "viewer",
                        "--clusterrole=viewer",
                        "--user=viewer",
                        "--group=viewers")
                .check();
        cluster.admin().awaitAccess(true, "viewer", "viewers", "list", "nodes");
        Scratch.write(FILES.resolve("token"), cluster.admin().access().token() + "\n");
        return cluster;
    }

    @AfterAll
    static void stop() {
        CLUSTER.close();
    }

    private static String text(String cluster, String user) {
        return """
                apiVersion: v1
                kind: Config
                preferences: {colors: true}
                extensions: [{name: x, extension: {a: 1}}]
                current-context: c
                contexts: [{name: c, context: {cluster: c, user: u, namespace: team, extensions: [{name: x, extension: {a: 1}}]}}]
                clusters: [{name: c, cluster: {%s}}]
                users: [{name: u, user: {%s}}]
                """.formatted(cluster, user);
    }

    private static Path save(String content) {
        return Scratch.write(FILES.resolve("file" + NAMES.incrementAndGet()), content);
    }

    private static String base64(Path file) {
        return Base64.getEncoder().encodeToString(Scratch.read(file).getBytes(UTF_8));
    }

    /** A plugin beside the kubeconfig, named by a relative path. */
    private static String exec(String script, String more) {
        Path plugin = save("#!/bin/sh\n" + script);
        plugin.toFile().setExecutable(true);
        return "exec: {apiVersion: " + EXEC_V1 + ", interactiveMode: IfAvailable, command: ./" + plugin.getFileName()
                + ", " + more + "}";
    }

    private static String printing(ObjectNode status) {
        return "cat "
                + save(Json.write(Json.object()
                        .put("apiVersion", EXEC_V1)
                        .put("kind", "ExecCredential")
                        .set("status", status)));
    }

    private static String printingToken() {
        return printing(Json.object().put("token", ADMIN.token()));
    }

    /** How a program ended, and as whom the apiserver saw it list the Nodes. */
    private record Run(Shell.Result result, Set<String> identities) {}

    private Run run(ProcessBuilder command, String kubeconfig) {
        String marker = "marker" + NAMES.incrementAndGet();
        command.command().addAll(Shell.concat(flags, "--selector=!" + marker));
        command.environment().putAll(environment);
        command.environment().put("KUBECONFIG", kubeconfig);
        Shell.Result result = Shell.run(command);
        Supplier<Set<String>> seen = () -> Scratch.read(CLUSTER.audit().file())
                .lines()
                .filter(Pattern.compile(marker + "\\b").asPredicate())
                .flatMap(line -> Json.parseObject(line).stream())
                .map(event -> event.at("/user/username") + " " + event.at("/user/groups") + " as "
                        + event.path("impersonatedUser"))
                .collect(toSet());
        Await.until(
                "the request is in the audit log",
                () -> result.exit() != 0 || !seen.get().isEmpty());
        return new Run(result, seen.get());
    }

    private Run kubectl(String kubeconfig) {
        ProcessBuilder command = new ProcessBuilder(new ArrayList<>(
                List.of(Project.tool("kubectl"), "get", "nodes", "--cache-dir=" + FILES.resolve("cache"))));
        command.environment().clear();
        return run(command.redirectInput(new File("/dev/null")), kubeconfig);
    }

    private Run rolecall(String kubeconfig) {
        return run(Launch.withoutCloud().command("status"), kubeconfig);
    }

    private Shell.Result assertBothWork(String kubeconfig) {
        Run theirs = kubectl(kubeconfig);
        Run ours = rolecall(kubeconfig);
        assertThat(theirs.result().check()).contains("seen");
        assertThat(ours.result().check()).contains("seen");
        assertThat(ours.identities()).isEqualTo(theirs.identities());
        return ours.result();
    }

    private Shell.Result assertBothWork(String cluster, String user) {
        return assertBothWork(save(text(cluster, user)).toString());
    }

    private void assertRefused(String cluster, String user, boolean kubectlWorks, String message) {
        String kubeconfig = save(text(cluster, user)).toString();
        Run ours = rolecall(kubeconfig);
        assertThat(kubectl(kubeconfig).result()).matches(result -> (result.exit() == 0) == kubectlWorks);
        assertThat(ours.result().exit()).isPositive();
        assertThat(ours.result().err()).contains(message).doesNotContain(ADMIN.token());
        assertThat(ours.identities()).as("no request follows").isEmpty();
    }

    static Stream<String> users() {
        String certificate = "client-certificate: sec1.crt, client-key: sec1.key";
        String jwt = "e30."
                + Base64.getUrlEncoder().withoutPadding().encodeToString("{\"exp\":4070908800}".getBytes(UTF_8)) + ".x";
        return Stream.of(
                TOKEN + ", extensions: [{name: x, extension: {a: 1}}], unknown-field: x",
                "tokenFile: token",
                "tokenFile: token, token: stale",
                "tokenFile: absent, " + TOKEN,
                TOKEN + ", as: '', as-groups: [], as-user-extra: null, exec: null, client-key: ''",
                TOKEN + ", " + certificate,
                "username: a, password: b, " + certificate,
                TOKEN + ", as: viewer",
                TOKEN
                        + ", as: someone, as-uid: '42', as-groups: [viewers, other], as-user-extra: {'example.com/why it': [a, b]}",
                certificate + ", as: viewer",
                exec(printingToken(), "") + ", as: viewer",
                exec(
                        "[ \"$1\" = 'a b' ] && [ \"$V\" = v ] && " + printingToken(),
                        "args: [a b], env: [{name: V, value: v}]"),
                exec(
                        printing(Json.object()
                                .put("clientCertificateData", Scratch.read(FILES.resolve("pkcs1.crt")))
                                .put("clientKeyData", Scratch.read(FILES.resolve("pkcs1.key")))),
                        ""),
                exec("exit 1", "") + ", " + TOKEN,
                certificate
                        + ", auth-provider: {name: oidc, config: {idp-issuer-url: 'https://127.0.0.1:1', client-id: c, id-token: "
                        + jwt + "}}");
    }

    @ParameterizedTest
    @MethodSource("users")
    void eachKindOfUserIsTheSameUser(String user) {
        assertBothWork(TRUSTED, user);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pkcs1",
                "pkcs8",
                "sec1",
                "withparams",
                "p521",
                "ecpkcs8",
                "ed25519",
                "chained",
                "crlf",
                "annotated",
                "combined"
            })
    void eachEncodingOfAKeyWorksInAFileAndInline(String name) {
        assertBothWork(TRUSTED, "client-certificate: %s.crt, client-key: %s.key".formatted(name, name));
        assertBothWork(
                TRUSTED,
                "client-certificate-data: %s, client-key-data: %s"
                        .formatted(base64(FILES.resolve(name + ".crt")), base64(FILES.resolve(name + ".key"))));
    }

    static Stream<String> clusters() {
        Path bundle = save(
                "# A comment\n" + Scratch.read(FILES.resolve("annotated.crt")) + Scratch.read(ADMIN.certificate()));
        String byName = TRUSTED.replace("127.0.0.1", "localhost");
        return Stream.of(
                SERVER + ", certificate-authority-data: " + base64(ADMIN.certificate()),
                SERVER + ", certificate-authority: " + bundle.getFileName(),
                SERVER + ", insecure-skip-tls-verify: true",
                SERVER + ", insecure-skip-tls-verify: yes, tls-server-name: wrong.example",
                TRUSTED
                        + ", insecure-skip-tls-verify: false, disable-compression: true, extensions: [{name: x, extension: {a: 1}}]",
                TRUSTED.replace("\", cert", "/\", cert"),
                TRUSTED + ", tls-server-name: kubernetes.default.svc",
                byName + ", tls-server-name: kubernetes.default.svc",
                byName + ", tls-server-name: 127.0.0.1");
    }

    @ParameterizedTest
    @MethodSource("clusters")
    void eachWayOfTrustingTheServerWorks(String cluster) {
        assertBothWork(cluster, TOKEN);
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                Arguments.of(TRUSTED + ", tls-server-name: wrong.example", TOKEN, false, "TLS failed"),
                Arguments.of(SERVER, TOKEN, false, "TLS failed"),
                Arguments.of(TRUSTED + ", insecure-skip-tls-verify: true", TOKEN, false, "insecure-skip-tls-verify"),
                Arguments.of(
                        TRUSTED + ", certificate-authority-data: eA==", TOKEN, false, "certificate-authority-data"),
                Arguments.of(
                        SERVER + ", certificate-authority: absent", TOKEN, false, "certificate-authority of cluster"),
                Arguments.of(
                        TRUSTED.replace("https://", "https://a:b@"),
                        "client-certificate: sec1.crt, client-key: sec1.key",
                        true,
                        "server of cluster"),
                Arguments.of(TRUSTED, TOKEN + ", as-groups: [viewers]", false, "as-groups"),
                Arguments.of(TRUSTED, TOKEN + ", as: viewer, as-groups: viewers", false, "as-groups"),
                Arguments.of(TRUSTED, TOKEN + ", as: \"vi\\u00e9wer\", as-groups: [viewers]", true, "as of user"),
                Arguments.of(TRUSTED, TOKEN + ", username: a", false, "username"),
                Arguments.of(TRUSTED, TOKEN + ", " + TOKEN, true, "duplicate key \"token\""),
                Arguments.of(TRUSTED, "tokenFile: absent", false, "tokenFile"),
                Arguments.of(TRUSTED, "client-certificate: sec1.crt", false, "client-key"),
                Arguments.of(
                        TRUSTED,
                        "client-certificate: encrypted.crt, client-key: encrypted.key",
                        false,
                        "client-key of user"),
                Arguments.of(TRUSTED, "auth-provider: {name: gcp}", false, "auth-provider"),
                Arguments.of(TRUSTED, exec("echo session expired >&2; exit 7", ""), false, "exit status 7"),
                Arguments.of(TRUSTED, exec("echo " + ADMIN.token(), ""), false, "other than an ExecCredential"),
                Arguments.of(TRUSTED, exec(printingToken(), "").replace("/v1", "/v1beta1"), false, "apiVersion"),
                Arguments.of(
                        TRUSTED, exec(printingToken(), "").replace("IfAvailable", "Always"), false, "interactiveMode"),
                Arguments.of(
                        TRUSTED,
                        exec("", "installHint: brew install it").replace("./", "absent-"),
                        false,
                        "brew install it"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void whatCannotWorkIsRefusedByName(String cluster, String user, boolean kubectlWorks, String message) {
        assertRefused(cluster, user, kubectlWorks, message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", as-uid: '1'", ", as-groups: [viewers]", ", as-user-extra: {a: [b]}"})
    void cleanupAsAViewerIsRefusedAsKubectlIs(String more) {
        String kubeconfig = save(text(TRUSTED, TOKEN + ", as: viewer" + more)).toString();

        Shell.Result result = Launch.withoutCloud().run("cleanup", "--all", "--kubeconfig", kubeconfig);

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("User \"viewer\" cannot patch");
        assertThat(CLUSTER.admin()
                        .kubectl("label", "node", "seen", "a=b", "--kubeconfig", kubeconfig)
                        .err())
                .contains("User \"viewer\" cannot");
        assertThat(new LabNode(CLUSTER.admin(), "seen").isGated()).isTrue();
    }

    @Test
    void aPluginRunsOnceIsToldWhatKubectlTellsItAndItsNoticeReachesStandardError() {
        Path log = save("");
        String cluster = TRUSTED
                + ", tls-server-name: kubernetes, extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a, port: 8443, ratio: 0.5, insecure: no, text: '1'}}]";

        Shell.Result result = assertBothWork(
                cluster,
                exec(
                        "echo 'note: a new version is out' >&2; echo \"$KUBERNETES_EXEC_INFO\" >>" + log + "; "
                                + printingToken(),
                        "provideClusterInfo: true"));

        assertThat(result.err()).contains("note: a new version is out");
        List<ObjectNode> told = Scratch.read(log)
                .lines()
                .flatMap(line -> Json.parseObject(line).stream())
                .toList();
        assertThat(told).hasSize(2).containsOnly(told.getFirst());
    }

    @Test
    void aPluginThatHangsIsEnded() {
        environment.put("ROLECALL_EXEC_TIMEOUT", "1s");

        assertThat(rolecall(save(text(TRUSTED, exec("sleep 600", ""))).toString())
                        .result()
                        .err())
                .contains("gave no credential within 1 s");
    }

    @Test
    void anHttpProxyIsUsedAndTheOtherKindsAreRefusedByName() throws IOException {
        try (Tunnel tunnel = new Tunnel(ADMIN.server().getPort())) {
            String proxy = "http://a%40b:c@127.0.0.1:" + tunnel.port();
            String unresolvable = TRUSTED.replace("127.0.0.1", "kubernetes.default.svc");
            assertBothWork(TRUSTED + ", tls-server-name: kubernetes, proxy-url: '" + proxy + "'", TOKEN);
            assertRefused(
                    unresolvable + ", tls-server-name: kubernetes, proxy-url: '" + proxy + "'",
                    TOKEN,
                    true,
                    "tls-server-name");
            environment.put("HTTPS_PROXY", proxy);
            assertBothWork(unresolvable, TOKEN);
            assertThat(tunnel.requests).hasSizeGreaterThan(3).allMatch(head -> head.contains("Basic YUBiOmM="));
        }
        for (String scheme : List.of("https", "socks5")) {
            assertRefused(
                    TRUSTED + ", proxy-url: '" + scheme + "://127.0.0.1:" + Ports.free() + "'",
                    TOKEN,
                    false,
                    "proxy-url");
        }
    }

    @Test
    void aServerMayHaveAPathAndOverPlainHttpGetsNoCredentials() {
        int port = Ports.free();
        try (Child proxy = new Child(new ProcessBuilder(
                CLUSTER.admin().kubectlCommand("proxy", "--port=" + port, "--api-prefix=/k8s/c-1/")))) {
            Await.until("kubectl proxy listens", () -> proxy.out().contains("Starting to serve"));

            // The proxy would pass a token on in place of its own, and this one is wrong.
            assertBothWork("server: 'http://127.0.0.1:" + port + "/k8s/c-1'", "token: wrong");
        }
    }

    @Test
    void ofMergedFilesTheFirstToDefineANameWinsAndPathsAreRelativeToTheirOwn() {
        Path elsewhere = Scratch.file(
                "config", text(TRUSTED, "token: wrong").replace("current-context: c", "current-context: absent"));
        Path users = save("current-context: c\ncontexts: [{name: v, context: {cluster: c, user: v}}]\n"
                + "users: [{name: u, user: {tokenFile: token}}, {name: v, user: {tokenFile: token, as: viewer}}]");
        String merged = Stream.of(FILES.resolve("absent"), save(""), save("# nothing\n"), "", users, elsewhere, users)
                .map(String::valueOf)
                .collect(joining(":"));

        assertBothWork(merged);
        flags.add("--context=v");
        assertBothWork(merged);
        assertThat(rolecall(merged).identities()).singleElement().asString().contains("viewer");
        flags.set(0, "--context=w");
        assertThat(rolecall(merged).result().err()).contains("has no context \"w\"");
    }

    @Test
    void inAPodTheFileInTheHomeDirectoryWinsOverTheServiceAccount() throws IOException {
        Path home = Scratch.directory("home");
        Scratch.write(
                Files.createDirectory(home.resolve(".kube")).resolve("config"), text(TRUSTED, TOKEN + ", as: viewer"));
        environment.putAll(ADMIN.podEnvironment());
        environment.put("HOME", home.toString());

        assertBothWork("");
    }

    @Test
    void aKubeconfigMayBeJson() {
        assertBothWork(save(CLUSTER.admin()
                        .kubectl("config", "view", "--flatten", "-o", "json")
                        .check())
                .toString());
    }

    @Test
    void anOidcTokenThatHasExpiredIsNotRenewedAndTheFileIsLeftAsItIs() {
        String expired = "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString("{\"exp\": 1}".getBytes(UTF_8))
                + ".c2ln";
        try (FakeGce issuer = new FakeGce(Map.of())) {
            Path file = Access.of(URI.create("https://127.0.0.1:" + Ports.free()), Tls.certificate(), "")
                    .kubeconfig("{auth-provider: {name: oidc, config: {idp-issuer-url: '" + issuer.uri()
                            + "', client-id: c, refresh-token: r, id-token: " + expired + "}}}");
            String before = Scratch.read(file);

            Shell.Result result = Launch.withoutCloud().run("status", "--kubeconfig", file.toString());

            assertThat(result.err()).contains("id-token", "run any kubectl command first");
            assertThat(issuer.calls()).isEmpty();
            assertThat(Scratch.read(file)).isEqualTo(before);
        }
    }
}
