package io.rolecall.kube.client;

import io.rolecall.net.Proxies;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Where an apiserver is, and how to get there.
 *
 * @param serverName the name that its certificate must have, if that is not the address's host
 * @param compression whether long lists may be sent compressed
 * @param namespace the kubeconfig's or the pod's own namespace, if there is one
 */
public record Endpoint(
        URI address,
        Optional<Proxies.Proxy> proxy,
        Optional<String> serverName,
        boolean compression,
        Supplier<Optional<String>> namespace) {}
