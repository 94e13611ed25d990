package io.rolecall.cloud.gce;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.LowLevelHttpRequest;
import com.google.api.client.http.LowLevelHttpResponse;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets Google's auth library send through a {@link Transport}, and to the addresses that the environment gives. */
final class GoogleBridge extends HttpTransport {
    private static final String METADATA_PATH = "/computeMetadata/";

    private final Transport transport;
    private final GceEndpoints endpoints;

    GoogleBridge(Transport transport, GceEndpoints endpoints) {
        this.transport = transport;
        this.endpoints = endpoints;
    }

    @Override
    protected LowLevelHttpRequest buildRequest(String method, String url) {
        Map<String, String> headers = new HashMap<>();
        return new LowLevelHttpRequest() {
            @Override
            public void addHeader(String name, String value) {
                // The transport reads every answer as text.
                if (!name.equalsIgnoreCase("Accept-Encoding")) {
                    headers.put(name, value);
                }
            }

            @Override
            public LowLevelHttpResponse execute() throws IOException {
                ByteArrayOutputStream body = new ByteArrayOutputStream();
                if (getStreamingContent() != null) {
                    getStreamingContent().writeTo(body);
                    headers.put("Content-Type", getContentType());
                }
                return new Buffered(send(method, url, headers, body.toString(UTF_8)));
            }
        };
    }

    /** Throws on any status but 200, so that the message is ours and names no secret. */
    private Transport.Response send(String method, String url, Map<String, String> headers, String body)
            throws CloudException {
        boolean toMetadata =
                url.startsWith("http://") && URI.create(url).getRawPath().startsWith(METADATA_PATH);
        String standard = GceEndpoints.STANDARD_TOKENS + "/";
        URI uri = URI.create(
                toMetadata
                        ? endpoints.metadata() + url.substring(url.indexOf(METADATA_PATH))
                        : url.startsWith(standard) ? endpoints.tokens() + "/" + url.substring(standard.length()) : url);
        Route route = uri.getScheme().equals("https") ? Route.API : Route.CREDENTIALS;
        Transport.Response response;
        try {
            response = transport.send(new Transport.Request(route, method, uri, headers, body));
        } catch (CloudException e) {
            // The metadata server is the last source of credentials, so without it there are none.
            throw toMetadata ? CloudException.noCredentials(e.kind(), e.reason()) : e;
        }
        if (toMetadata && response.status() == 404) {
            throw CloudException.refused(
                    route, "the machine has no service account with an access scope, such as compute.readonly");
        }
        if (response.status() != 200) {
            throw CloudException.ofStatus(
                    route,
                    toMetadata ? MetadataServer.NAME : "Google's token service",
                    response,
                    toMetadata || url.endsWith(":generateAccessToken")
                            ? "the caller may lack iam.serviceAccounts.getAccessToken on the service account, which roles/iam.workloadIdentityUser grants"
                            : "the login or the key may have been revoked");
        }
        if (toMetadata) {
            MetadataServer.checkFlavor(response);
        }
        return response;
    }

    private static final class Buffered extends LowLevelHttpResponse {
        private final byte[] body;
        private final List<Map.Entry<String, String>> headers;

        Buffered(Transport.Response response) {
            body = response.bytes();
            headers = List.copyOf(response.headers().entrySet());
        }

        @Override
        public InputStream getContent() {
            return new ByteArrayInputStream(body);
        }

        @Override
        public @Nullable String getContentEncoding() {
            return null;
        }

        @Override
        public long getContentLength() {
            return body.length;
        }

        @Override
        public String getContentType() {
            return "application/json; charset=utf-8";
        }

        @Override
        public String getStatusLine() {
            return "HTTP/1.1 200 OK";
        }

        @Override
        public int getStatusCode() {
            return 200;
        }

        @Override
        public String getReasonPhrase() {
            return "OK";
        }

        @Override
        public int getHeaderCount() {
            return headers.size();
        }

        @Override
        public String getHeaderName(int index) {
            return headers.get(index).getKey();
        }

        @Override
        public String getHeaderValue(int index) {
            return headers.get(index).getValue();
        }
    }
}
