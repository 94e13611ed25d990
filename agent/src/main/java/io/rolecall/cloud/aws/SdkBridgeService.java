package io.rolecall.cloud.aws;

import io.rolecall.cloud.Route;
import io.rolecall.cloud.http.JdkTransport;
import io.rolecall.process.Environment;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * Found by the AWS SDK as a service, for the clients that it builds by itself to get a profile's credentials from STS or
 * SSO. Their requests then have the same limits and proxy as all the others.
 */
public final class SdkBridgeService implements SdkHttpService {
    @Override
    public SdkHttpClient.Builder<?> createHttpClientBuilder() {
        return new Builder();
    }

    private static final class Builder implements SdkHttpClient.Builder<Builder> {
        @Override
        public SdkHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            return new SdkBridge(new JdkTransport(Environment.of(System.getenv())), Route.API);
        }
    }
}
