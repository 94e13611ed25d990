package io.rolecall.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.rolecall.core.Text;
import io.rolecall.kube.connection.BodyStream;
import io.rolecall.kube.connection.ClusterTrust;
import io.rolecall.kube.connection.Connection;
import io.rolecall.kube.connection.Credential;
import io.rolecall.kube.connection.CredentialException;
import io.rolecall.kube.connection.Endpoint;
import io.rolecall.support.AddressFailover;
import io.rolecall.support.Backoff;
import io.rolecall.support.Failures;
import io.rolecall.support.JsonShape;
import io.rolecall.support.JsonSkimmer;
import io.rolecall.support.Sleep;
import io.rolecall.support.UsageException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.JsonNode;

/**
 * JSON requests to an apiserver, each tried once and within a time limit. Safe for use by several threads.
 *
 * <p>This sits below fabric8's typed models so that an answer can be read as a stream, in bounded memory, whatever a kubelet has
 * stored in its Node.
 */
public final class ApiServer implements AutoCloseable {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);
    private static final int GZIP_BUFFER = 16 * 1024;
    private static final int MAX_TEXT_BYTES = 256 * 1024;

    /** A list can take hundreds of pages, and a busy apiserver's {@code Retry-After} for one should not undo them all. */
    private static final int MAX_PAGE_RETRIES = 5;

    private final Endpoint endpoint;
    private final URI address;
    private final Connection.Settings settings;
    private final AddressFailover failover;
    private volatile @Nullable Connection connection;

    /** Set when TLS has failed, which is how a replaced CA shows. */
    private volatile boolean certificatesInDoubt;

    /** What an answer is to hold. An object's metadata alone spares both sides a Node's large status. */
    enum Form {
        WHOLE(""),
        METADATA(";as=PartialObjectMetadata;g=meta.k8s.io;v=v1"),
        LIST_OF_METADATA(";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1");

        private final String accept;

        Form(String parameters) {
            accept = "application/json" + parameters;
        }
    }

    /** {@code limit} is on the wait for the answer's body. {@code compressed} asks for gzip, which pays only for a large answer. */
    private record Request(
            String method,
            String path,
            String contentType,
            String content,
            Form form,
            Duration headLimit,
            Duration limit,
            boolean compressed) {}

    /** One page of a list. {@code next} is the token for the following one, and is empty on the last. */
    record Page(String resourceVersion, String next) {}

    /** No file is read and no plugin is run until the first request. */
    ApiServer(Endpoint endpoint, Connection.Settings settings) {
        this.endpoint = endpoint;
        this.address = endpoint.address();
        this.settings = settings;
        // Given a name to dial, the JDK's client would ask for that name's certificate and not the one that is wanted.
        failover = endpoint.serverName().isPresent() ? AddressFailover.alwaysByAddress() : new AddressFailover();
    }

    /** The namespace of the kubeconfig's context, or of the pod that this runs in. */
    public Optional<String> namespace() {
        return endpoint.namespace().get();
    }

    JsonNode get(String path, JsonShape wanted) throws ApiException {
        return send("GET", path, "", "", Form.WHOLE, wanted).value();
    }

    /** Gives the wanted parts of the answer. */
    JsonSkimmer.Kept send(String method, String path, String contentType, String content, Form form, JsonShape wanted)
            throws ApiException {
        return exchange(
                new Request(method, path, contentType, content, form, TIME_LIMIT, TIME_LIMIT, false),
                answer -> Answers.object(answer, wanted));
    }

    /** Hands over the wanted parts of each item of a list, as it arrives. {@code query} is empty or starts with "&amp;". */
    void list(String path, String query, JsonShape wanted, Consumer<JsonNode> items) throws ApiException {
        list(path, query, PageSize.SMALL, Form.WHOLE, wanted, item -> items.accept(item.value()));
    }

    /** The same, and gives the version from which to watch the list. */
    String list(String path, String query, PageSize size, Form form, JsonShape wanted, Consumer<JsonSkimmer.Kept> items)
            throws ApiException {
        String next = "";
        int retries = 0;
        while (true) {
            try {
                Page page = page(path + "?limit=" + size.items() + query + next, size, form, wanted, items);
                if (page.next().isEmpty()) {
                    return page.resourceVersion();
                }
                next = "&continue=" + encode(page.next());
                retries = 0;
            } catch (ApiException e) {
                if (e.retryAfter().isZero() || ++retries > MAX_PAGE_RETRIES || !Sleep.completes(e.retryAfter())) {
                    throw e;
                }
            }
        }
    }

    /** Makes one request for a list. {@code size} only sets how, since the path says how many items. */
    Page page(String path, PageSize size, Form form, JsonShape wanted, Consumer<JsonSkimmer.Kept> items)
            throws ApiException {
        boolean compressed = size == PageSize.LARGE && endpoint.compression();
        return exchange(
                        new Request("GET", path, "", "", form, size.timeLimit(), size.timeLimit(), compressed),
                        answer -> Answers.page(answer, wanted, items))
                .orElseThrow(() -> new ApiException("the apiserver answered with something other than a list"));
    }

    /** Hands over the wanted parts of each event of a watch, until the answer ends. */
    void stream(String path, Duration limit, JsonShape wanted, Consumer<JsonSkimmer.Kept> events) throws ApiException {
        exchange(new Request("GET", path, "", "", Form.WHOLE, TIME_LIMIT, limit, false), answer -> {
            while (answer.nextObject()) {
                events.accept(answer.read(wanted));
            }
            return true;
        });
    }

    static String encode(String queryValue) {
        return URLEncoder.encode(queryValue, UTF_8);
    }

    /** The start of an answer that is not JSON. */
    String text(String path) throws ApiException {
        try (BodyStream body = new BodyStream(TIME_LIMIT)) {
            HttpResponse<AsyncBody> response =
                    begin(new Request("GET", path, "", "", Form.WHOLE, TIME_LIMIT, TIME_LIMIT, false), body);
            if (!response.isSuccessful()) {
                throw refusal(response, body);
            }
            try {
                return new String(body.readNBytes(MAX_TEXT_BYTES), UTF_8);
            } catch (IOException e) {
                throw failure(ApiException.Stage.CUT, e);
            }
        }
    }

    /** Whether its requests are already made in someone else's name. */
    boolean isImpersonating() throws ApiException {
        try {
            return settings.credentials().current().headers().stream()
                    .anyMatch(header -> header.getKey().equals("Impersonate-User"));
        } catch (CredentialException e) {
            throw new ApiException(Text.printable(String.valueOf(e.getMessage())));
        }
    }

    /** A second client for the same apiserver, whose requests have these headers too. */
    ApiServer withHeaders(List<Map.Entry<String, String>> headers) {
        return new ApiServer(endpoint, new Connection.Settings() {
            @Override
            public ClusterTrust trust() {
                return settings.trust();
            }

            @Override
            public Credential.Source credentials() {
                return settings.credentials().withHeaders(headers);
            }
        });
    }

    private <T> T exchange(Request asked, Function<JsonSkimmer, T> reader) throws ApiException {
        try (BodyStream body = new BodyStream(asked.limit())) {
            HttpResponse<AsyncBody> response = begin(asked, body);
            if (!response.isSuccessful()) {
                throw refusal(response, body);
            }
            try (JsonSkimmer answer = new JsonSkimmer(
                    "gzip".equals(response.header("Content-Encoding"))
                            ? new GZIPInputStream(body, GZIP_BUFFER)
                            : body)) {
                return reader.apply(answer);
            } catch (IOException | JacksonIOException | UnexpectedEndOfInputException e) {
                throw failure(Failures.isTimeout(e) ? ApiException.Stage.FAILED : ApiException.Stage.CUT, e);
            } catch (JacksonException e) {
                throw new ApiException(address + " answered with something other than JSON; is it an apiserver?");
            }
        }
    }

    /** Sends the request, and waits for the head of the answer. */
    private HttpResponse<AsyncBody> begin(Request asked, BodyStream body) throws ApiException {
        try {
            Credential credential = settings.credentials().current();
            HttpClient http = connection(credential).http();
            AddressFailover.HostExchange<HttpResponse<AsyncBody>> attempt = (target, hostHeaders) -> {
                HttpRequest.Builder request = http.newHttpRequestBuilder()
                        .uri(target)
                        .header("Accept", asked.form().accept)
                        // The apiserver names a write's field manager after this.
                        .header("User-Agent", Nodes.FIELD_MANAGER)
                        .timeout(asked.headLimit().toSeconds(), TimeUnit.SECONDS);
                hostHeaders.forEach(request::header);
                credential.headers().forEach(header -> request.header(header.getKey(), header.getValue()));
                if (asked.compressed()) {
                    request.header("Accept-Encoding", "gzip");
                }
                if (!asked.content().isEmpty()) {
                    request.method(asked.method(), asked.contentType(), asked.content());
                }
                return awaitHead(http.consumeBytes(request.build(), body), asked.headLimit());
            };
            HttpResponse<AsyncBody> response = failover.send(
                    URI.create(address + asked.path()), endpoint.proxy().isPresent(), attempt);
            body.open(response.body());
            return response;
        } catch (CredentialException | UsageException e) {
            throw new ApiException(Text.printable(String.valueOf(e.getMessage())));
        } catch (IOException | GeneralSecurityException | ExecutionException | TimeoutException | RuntimeException e) {
            throw failure(ApiException.Stage.FAILED, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ApiException("interrupted");
        }
    }

    private ApiException failure(ApiException.Stage stage, Exception cause) {
        if (Failures.find(cause, SSLException.class).isPresent()) {
            certificatesInDoubt = true;
        }
        return new ApiException(stage, "the request to " + address + " failed: " + Failures.describe(cause));
    }

    private ApiException refusal(HttpResponse<AsyncBody> response, BodyStream body) {
        if (response.code() == 401) {
            settings.credentials().rejected();
        }
        return new ApiException(
                response.code(),
                "the apiserver answered " + response.code()
                        + Answers.message(body).map(text -> ": " + text).orElse(""),
                Backoff.retryAfter(response.header("Retry-After")));
    }

    private static HttpResponse<AsyncBody> awaitHead(Future<HttpResponse<AsyncBody>> head, Duration limit)
            throws ExecutionException, TimeoutException, InterruptedException {
        try {
            return head.get(limit.toSeconds() + 1, TimeUnit.SECONDS);
        } finally {
            head.cancel(true);
        }
    }

    private synchronized Connection connection(Credential credential) throws IOException, GeneralSecurityException {
        Connection open = connection;
        if (open == null || !open.presents(credential.certificate())) {
            // A connection that is kept alive would go on presenting the certificate that it began with.
            Connection replacement = new Connection(endpoint, settings.trust(), credential.certificate());
            close();
            open = replacement;
            connection = open;
        } else if (certificatesInDoubt) {
            open.reload(settings.trust());
        }
        certificatesInDoubt = false;
        return open;
    }

    /** Takes no lock, so that it does not wait for a thread that is still opening the connection. */
    @Override
    public void close() {
        Connection open = connection;
        if (open != null) {
            open.http().close();
        }
    }
}
