package io.rolecall.kube.client;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.net.AddressFailover;
import io.rolecall.net.Failures;
import io.rolecall.process.UsageException;
import io.rolecall.time.Backoff;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/**
 * Sends each request to the apiserver once, within its time limits. Safe for use by several threads.
 *
 * <p>It adds to fabric8's HTTP client what that lacks: credentials and authorities that are read afresh as they are rotated, a second
 * address when a host's first is dead, and a limit on the wait for an answer's body.
 */
final class ApiTransport implements AutoCloseable {
    private static final int GZIP_BUFFER = 16 * 1024;
    private static final int MAX_MESSAGE = 400;

    private final Endpoint endpoint;
    private final Connection.Settings settings;
    private final AddressFailover failover;
    private volatile @Nullable Connection connection;

    /** Set when TLS has failed, which is how a replaced CA shows. */
    private volatile boolean certificatesInDoubt;

    ApiTransport(Endpoint endpoint, Connection.Settings settings) {
        this.endpoint = endpoint;
        this.settings = settings;
        // Given a name to dial, the JDK's client would ask for that name's certificate and not the one that is wanted.
        failover = endpoint.serverName().isPresent() ? AddressFailover.alwaysByAddress() : new AddressFailover();
    }

    <T> T send(ApiRequest request, ApiServer.BodyReader<T> reader) throws ApiException {
        try (BodyStream body = new BodyStream(request.bodyLimit())) {
            HttpResponse<AsyncBody> response = begin(request, body);
            if (!response.isSuccessful()) {
                throw refusal(response, body);
            }
            try (InputStream content = "gzip".equals(response.header("Content-Encoding"))
                    ? new GZIPInputStream(body, GZIP_BUFFER)
                    : body) {
                return reader.read(content);
            } catch (ApiException e) {
                throw e;
            } catch (IOException | JacksonIOException | UnexpectedEndOfInputException e) {
                throw failure(Failures.isTimeout(e) ? ApiException.Stage.FAILED : ApiException.Stage.CUT, e);
            } catch (JacksonException e) {
                throw notJson();
            }
        }
    }

    ApiException notJson() {
        return new ApiException(endpoint.address() + " answered with something other than JSON; is it an apiserver?");
    }

    /** Sends the request, and waits for the head of the answer. */
    private HttpResponse<AsyncBody> begin(ApiRequest asked, BodyStream body) throws ApiException {
        try {
            Credential credential = settings.credentials().current();
            HttpClient http = connection(credential).http();
            AddressFailover.Exchange<HttpResponse<AsyncBody>> attempt = (target, hostHeaders) -> {
                HttpRequest.Builder request = http.newHttpRequestBuilder()
                        .uri(target)
                        .header("Accept", asked.accept())
                        // The apiserver names a write's field manager after this.
                        .header("User-Agent", ApiServer.FIELD_MANAGER)
                        .timeout(asked.headLimit().toSeconds(), TimeUnit.SECONDS);
                hostHeaders.forEach(request::header);
                credential.headers().forEach(header -> request.header(header.getKey(), header.getValue()));
                if (asked.compressed() && endpoint.compression()) {
                    request.header("Accept-Encoding", "gzip");
                }
                if (!asked.content().isEmpty()) {
                    request.method(asked.method(), asked.contentType(), asked.content());
                }
                return awaitHead(http.consumeBytes(request.build(), body), asked.headLimit());
            };
            HttpResponse<AsyncBody> response =
                    failover.send(asked.uri(), endpoint.proxy().isPresent(), attempt);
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
        return new ApiException(stage, "the request to " + endpoint.address() + " failed: " + Failures.describe(cause));
    }

    private ApiException refusal(HttpResponse<AsyncBody> response, BodyStream body) {
        if (response.code() == 401) {
            settings.credentials().rejected();
        }
        return new ApiException(
                response.code(),
                "the apiserver answered " + response.code()
                        + message(body).map(text -> ": " + text).orElse(""),
                Backoff.retryAfter(response.header("Retry-After")));
    }

    /** What an error says, if it is in the apiserver's own form. It is read to its end, so that its connection can be used again. */
    private static Optional<String> message(InputStream error) {
        try {
            String text = Json.textInStream(error, "message");
            return text.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Text.abbreviateMiddle(Text.printable(text), MAX_MESSAGE));
        } catch (JacksonException e) {
            return Optional.empty();
        }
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
