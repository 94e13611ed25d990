package io.rolecall.kube.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;

/** The apiserver could not be reached, or answered with an error. */
public final class ApiException extends IOException {
    /** How far a request got before it failed. */
    enum Stage {
        /** There was no answer in time, or the answer was an error. */
        FAILED,
        /** The apiserver accepted the request, and the connection then broke. */
        CUT,
        /** The answer was larger than Rolecall will hold. */
        TOO_LARGE
    }

    private final Stage stage;
    private final int status;
    private final Duration retryAfter;

    public ApiException(int status, String message, Duration retryAfter) {
        this(Stage.FAILED, status, message, retryAfter);
    }

    ApiException(Stage stage, String message) {
        this(stage, 0, message, Duration.ZERO);
    }

    private ApiException(Stage stage, int status, String message, Duration retryAfter) {
        super(message);
        this.stage = stage;
        this.status = status;
        this.retryAfter = retryAfter;
    }

    public ApiException(String message) {
        this(0, message, Duration.ZERO);
    }

    /** The HTTP status; zero if there was no answer. */
    public int status() {
        return status;
    }

    /** Whether the connection broke after the apiserver had accepted the request, as load balancers do to a watch. */
    public boolean wasCut() {
        return stage == Stage.CUT;
    }

    boolean wasTooLarge() {
        return stage == Stage.TOO_LARGE;
    }

    public boolean isForbidden() {
        return status == 403;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
