package io.rolecall.lab.cloud;

import static java.util.Objects.requireNonNull;

import io.rolecall.cloud.providers.Clouds;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Scratch;
import io.rolecall.net.Proxies;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The one place that sets every cloud endpoint. No agent starts in the lab with any other environment. */
public final class Sandbox {
    private static final List<String> ENDPOINTS = List.of(
            "AWS_EC2_METADATA_SERVICE_ENDPOINT",
            "AWS_ENDPOINT_URL",
            "ROLECALL_AZURE_IMDS_ENDPOINT",
            "ROLECALL_AZURE_ARM_ENDPOINT",
            "ROLECALL_GCE_COMPUTE_ENDPOINT",
            "ROLECALL_GCE_TOKEN_ENDPOINT",
            "AZURE_POD_IDENTITY_AUTHORITY_HOST");

    private static final List<String> API_ENDPOINTS = List.of(
            "AWS_ENDPOINT_URL",
            "ROLECALL_AZURE_ARM_ENDPOINT",
            "ROLECALL_GCE_COMPUTE_ENDPOINT",
            "ROLECALL_GCE_TOKEN_ENDPOINT");

    private Sandbox() {}

    /** For a machine in this cloud. */
    public static Map<String, String> environment(FakeCloud cloud) {
        return environment(cloud.uri(), cloud.dmi());
    }

    /** For a machine in no cloud: every endpoint is a loopback port where nothing listens. */
    public static Map<String, String> environment() {
        return environment(URI.create("http://127.0.0.1:" + Ports.free()), Map.of());
    }

    /** For a machine in no cloud that can reach the clouds' APIs, all of which are at this one address. */
    public static Map<String, String> environmentAwayFrom(URI apis) {
        Map<String, String> environment = environment();
        Map<String, String> reachable = endpoints(apis);
        API_ENDPOINTS.forEach(name -> environment.put(name, requireNonNull(reachable.get(name))));
        return environment;
    }

    /** The endpoints alone, as a pod needs them. */
    public static Map<String, String> endpoints(URI server) {
        if (!Proxies.isLoopback(server)) {
            throw new IllegalArgumentException(server + " is not on loopback");
        }
        Map<String, String> environment = new TreeMap<>();
        ENDPOINTS.forEach(name -> environment.put(name, server.toString()));
        environment.put("GCE_METADATA_HOST", server.getAuthority());
        environment.put("NO_GCE_CHECK", "true");
        environment.put("AZURE_AUTHORITY_HOST", "https://127.0.0.1:" + Ports.free());
        return environment;
    }

    private static Map<String, String> environment(URI server, Map<String, String> dmi) {
        Map<String, String> environment = endpoints(server);
        Path directory = Scratch.directory("dmi");
        dmi.forEach((name, value) -> Scratch.write(directory.resolve(name), value + "\n"));
        environment.put(Clouds.DMI_VARIABLE, directory.toString());
        return environment;
    }
}
