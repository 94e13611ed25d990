package io.rolecall.kube.client;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Listable;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.rolecall.core.Text;
import io.rolecall.net.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One cluster's apiserver, as fabric8's client. Each request is tried once, within a time limit. Safe for use by several threads. */
public final class ApiServer implements AutoCloseable {
    /** The name under which the apiserver records Rolecall's writes. */
    public static final String FIELD_MANAGER = "rolecall";

    private static final int PARTS_OF_A_LARGE_PAGE = 10;

    private final Endpoint endpoint;
    private final Connection.Settings settings;
    private final ApiTransport transport;
    private final Map<PageSize, KubernetesClient> clients = new ConcurrentHashMap<>();

    /** Reads an answer as it arrives. */
    public interface BodyReader<T> {
        T read(InputStream body) throws IOException;
    }

    /** One or more requests. */
    public interface Read<T> {
        T get() throws ApiException;
    }

    /** No file is read and no plugin is run until the first request. */
    public ApiServer(Endpoint endpoint, Connection.Settings settings) {
        this.endpoint = endpoint;
        this.settings = settings;
        transport = new ApiTransport(endpoint, settings);
    }

    public URI address() {
        return endpoint.address();
    }

    /** The namespace of the kubeconfig's context, or of the pod that this runs in. */
    public Optional<String> namespace() {
        return endpoint.namespace().get();
    }

    /** The client itself, for a part of fabric8 that takes one. {@link #explain} makes sense of its failures. */
    public KubernetesClient client() {
        return client(PageSize.SMALL);
    }

    private KubernetesClient client(PageSize size) {
        return clients.computeIfAbsent(size, _ -> {
            // An empty Config reads no kubeconfig and no variable. The transport has the credentials.
            Config config = Config.empty();
            config.setMasterUrl(address() + "/");
            return new KubernetesClientImpl(
                    new TransportAdapter(transport, size), config, () -> Runnable::run, Models.serialization());
        });
    }

    /** Makes a request, and explains its failure. */
    public <T> T call(Function<KubernetesClient, T> request) throws ApiException {
        try {
            return request.apply(client());
        } catch (KubernetesClientException e) {
            throw explain(e);
        }
    }

    /** Makes a request, such as a {@code get}, that gives null if there is no such object. */
    public <T> Optional<T> find(Function<KubernetesClient, @Nullable T> request) throws ApiException {
        return call(client -> Optional.ofNullable(request.apply(client)));
    }

    /** Hands over each item of a list, and holds no more than a page of them. */
    public <T extends HasMetadata> void forEach(
            PageSize size,
            Function<KubernetesClient, Listable<? extends KubernetesResourceList<T>>> resources,
            Consumer<T> action)
            throws ApiException {
        Listable<? extends KubernetesResourceList<T>> list = resources.apply(client(size));
        Page.readAll(token -> {
            KubernetesResourceList<T> page = page(list, token, size.items());
            page.getItems().forEach(action);
            return new Page(
                    page.getMetadata().getResourceVersion(),
                    requireNonNullElse(page.getMetadata().getContinue(), ""));
        });
    }

    /** The items of a list that is known to be short. */
    public <T extends HasMetadata> List<T> list(
            Function<KubernetesClient, Listable<? extends KubernetesResourceList<T>>> resources) throws ApiException {
        List<T> items = new ArrayList<>();
        forEach(PageSize.SMALL, resources, items::add);
        return items;
    }

    private <L extends KubernetesResourceList<?>> L page(Listable<L> list, String token, long limit)
            throws ApiException {
        ListOptions options = new ListOptions();
        options.setLimit(limit);
        options.setContinue(token.isEmpty() ? null : token);
        try {
            L page = list.list(options);
            if (page.getMetadata() == null) {
                throw Page.notAList();
            }
            return page;
        } catch (KubernetesClientException e) {
            ApiException failure = explain(e);
            if (failure.wasTooLarge() && limit > 1) {
                return page(list, token, Math.max(1, limit / PARTS_OF_A_LARGE_PAGE));
            }
            throw failure;
        }
    }

    /** Makes a request whose answer must not be held whole. */
    public <T> T stream(ApiRequest request, BodyReader<T> reader) throws ApiException {
        return transport.send(request, reader);
    }

    /** The failure that the client has wrapped. If there is none, the client could not read the answer. */
    public ApiException explain(KubernetesClientException failure) {
        return Failures.find(failure, ApiException.class)
                .orElseGet(() ->
                        Thread.currentThread().isInterrupted() ? new ApiException("interrupted") : transport.notJson());
    }

    /** The result of a read that a command can do without. It is empty if the caller lacks the right. */
    public static <T> Optional<T> unlessForbidden(Read<T> read) throws ApiException {
        try {
            return Optional.of(read.get());
        } catch (ApiException e) {
            if (!e.isForbidden()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** A request can impersonate only one user, so a kubeconfig with {@code as} cannot act as a pod or a kubelet too. */
    public boolean isImpersonating() throws ApiException {
        try {
            return settings.credentials().current().headers().stream()
                    .anyMatch(header -> header.getKey().equals("Impersonate-User"));
        } catch (CredentialException e) {
            throw new ApiException(Text.printable(String.valueOf(e.getMessage())));
        }
    }

    /** A second client, which acts as a pod on this node would. The caller closes it. */
    public ApiServer asPod(String namespace, String account, String node) {
        return withHeaders(List.of(
                Map.entry("Impersonate-User", "system:serviceaccount:" + namespace + ":" + account),
                Map.entry("Impersonate-Extra-authentication.kubernetes.io%2fnode-name", node)));
    }

    /** A second client, which acts as this node's kubelet. The caller closes it. */
    public ApiServer asKubelet(String node) {
        return withHeaders(List.of(
                Map.entry("Impersonate-User", "system:node:" + node), Map.entry("Impersonate-Group", "system:nodes")));
    }

    private ApiServer withHeaders(List<Map.Entry<String, String>> headers) {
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

    @Override
    public void close() {
        transport.close();
    }
}
