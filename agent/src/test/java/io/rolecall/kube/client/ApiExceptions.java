package io.rolecall.kube.client;

import java.time.Duration;

/** Failures for the stand-ins of other packages' tests. */
public final class ApiExceptions {
    private ApiExceptions() {}

    public static ApiException of(int status, Duration retryAfter) {
        return new ApiException(status, "the apiserver answered " + status, retryAfter);
    }
}
