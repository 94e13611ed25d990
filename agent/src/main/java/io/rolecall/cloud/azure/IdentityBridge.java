package io.rolecall.cloud.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.core.Text;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Lets azure-identity send through a {@link Transport}. */
final class IdentityBridge implements HttpClient {
    private final Transport transport;
    private final URI imds;
    private final String remedy;
    private final AtomicReference<@Nullable CloudException> failure = new AtomicReference<>();

    /** {@code remedy} says what to check if Entra ID refuses. */
    IdentityBridge(Transport transport, URI imds, String remedy) {
        this.remedy = remedy;
        this.transport = transport;
        this.imds = imds;
    }

    /** Why the last request failed. MSAL does not always keep the cause of the exceptions that it throws. */
    Optional<CloudException> takeFailure() {
        return Optional.ofNullable(failure.getAndSet(null));
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
        return Mono.fromSupplier(() -> sendSync(request, Context.NONE));
    }

    /** Throws on any status but 200, since MSAL would otherwise sleep and retry for over a minute. */
    @Override
    public HttpResponse sendSync(HttpRequest request, Context context) {
        String url = request.getUrl().toString();
        String standard = AzureEndpoints.STANDARD_IMDS + "/";
        URI uri = URI.create(url.startsWith(standard) ? imds + "/" + url.substring(standard.length()) : url);
        Route route = uri.getScheme().equals("https") ? Route.API : Route.CREDENTIALS;
        BinaryData body = request.getBodyAsBinaryData();
        try {
            Transport.Response response = transport.send(new Transport.Request(
                    route,
                    request.getHttpMethod().name(),
                    uri,
                    request.getHeaders().toMap(),
                    body == null ? "" : body.toString()));
            if (response.status() != 200) {
                throw route == Route.API
                        ? CloudException.ofStatus(route, "Microsoft Entra ID", response, remedy)
                        : CloudException.ofStatus(
                                route,
                                "the managed identity endpoint",
                                response,
                                "assign the machine an identity, and if it has several, set AZURE_CLIENT_ID to the client id of the one to use");
            }
            return new Buffered(request, response);
        } catch (CloudException e) {
            failure.set(e);
            throw new UncheckedIOException(e);
        }
    }

    private static final class Buffered extends HttpResponse {
        private final Transport.Response response;

        Buffered(HttpRequest request, Transport.Response response) {
            super(request);
            this.response = response;
        }

        @Override
        public int getStatusCode() {
            return response.status();
        }

        @Override
        @Deprecated
        @SuppressWarnings("InlineMeSuggester")
        public @Nullable String getHeaderValue(String name) {
            return response.header(Text.lowerAscii(name));
        }

        @Override
        public HttpHeaders getHeaders() {
            HttpHeaders headers = new HttpHeaders();
            response.headers().forEach((name, value) -> headers.set(HttpHeaderName.fromString(name), value));
            return headers;
        }

        @Override
        public BinaryData getBodyAsBinaryData() {
            return BinaryData.fromString(response.text());
        }

        @Override
        public Flux<ByteBuffer> getBody() {
            return getBodyAsByteArray().map(ByteBuffer::wrap).flux();
        }

        @Override
        public Mono<byte[]> getBodyAsByteArray() {
            return Mono.just(response.bytes());
        }

        @Override
        public Mono<String> getBodyAsString() {
            return Mono.just(response.text());
        }

        @Override
        public Mono<String> getBodyAsString(Charset charset) {
            return getBodyAsString();
        }
    }
}
