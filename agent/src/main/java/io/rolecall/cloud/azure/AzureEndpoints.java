package io.rolecall.cloud.azure;

import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.core.Text;
import io.rolecall.net.Urls;
import io.rolecall.process.Environment;
import java.net.URI;
import java.util.Optional;

/** The addresses of one of Azure's clouds. */
public record AzureEndpoints(URI resourceManager, String scope, String authority) {
    public static final String IMDS_VARIABLE = "ROLECALL_AZURE_IMDS_ENDPOINT";

    static final URI STANDARD_IMDS = URI.create("http://169.254.169.254");

    private static final String ARM_VARIABLE = "ROLECALL_AZURE_ARM_ENDPOINT";

    /** Fails now, as a usage error, on what would otherwise fail at every read. */
    public static void check(Environment environment) {
        imds(environment);
        override(environment);
    }

    static URI imds(Environment environment) {
        return Urls.in(environment, IMDS_VARIABLE).orElse(STANDARD_IMDS);
    }

    /** The cloud of a caller that may be on no Azure machine: as it is named, else as the address for signing in shows. */
    static AzureEndpoints ofCaller(Environment environment) throws CloudException {
        String authority = environment.get("AZURE_AUTHORITY_HOST").orElse("");
        String implied = authority.contains("login.microsoftonline.us")
                ? "AzureUSGovernment"
                : authority.contains(".cn") ? "AzureChinaCloud" : "";
        return of(environment.get("AZURE_ENVIRONMENT").orElse(implied), environment);
    }

    /** The cloud that IMDS names in {@code azEnvironment}, whose case varies. */
    static AzureEndpoints of(String azEnvironment, Environment environment) throws CloudException {
        return switch (Text.lowerAscii(azEnvironment)) {
            case "azurepubliccloud", "azurecloud", "" ->
                of("https://management.azure.com", "https://login.microsoftonline.com", environment);
            case "azureusgovernmentcloud", "azureusgovernment" ->
                of("https://management.usgovcloudapi.net", "https://login.microsoftonline.us", environment);
            case "azurechinacloud" ->
                of("https://management.chinacloudapi.cn", "https://login.chinacloudapi.cn", environment);
            default ->
                of(
                        override(environment)
                                .orElseThrow(() -> CloudException.refused(
                                        Route.API,
                                        "Resource Manager's address in the cloud " + Text.quote(azEnvironment)
                                                + " is not known; set " + ARM_VARIABLE))
                                .toString(),
                        "",
                        environment);
        };
    }

    private static AzureEndpoints of(String resourceManager, String authority, Environment environment) {
        return new AzureEndpoints(
                override(environment).orElseGet(() -> URI.create(resourceManager)),
                resourceManager + "/.default",
                environment.get("AZURE_AUTHORITY_HOST").orElse(authority));
    }

    private static Optional<URI> override(Environment environment) {
        return Urls.forTokensIn(environment, ARM_VARIABLE);
    }
}
