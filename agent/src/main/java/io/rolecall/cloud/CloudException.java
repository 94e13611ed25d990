package io.rolecall.cloud;

import static java.util.Objects.requireNonNull;

import io.rolecall.net.Failures;
import io.rolecall.time.Backoff;
import java.io.IOException;
import java.time.Duration;

/** A failed read. Its message is shown to operators and stored on the Node, so it holds no request id or secret. */
public final class CloudException extends IOException {

    /** What the failure means for the next attempt. */
    public enum Kind {
        /** May well work next time. */
        FAILED,
        TIMED_OUT,
        THROTTLED,
        /** Will not work until somebody changes a setting or a permission. */
        REFUSED,
        /** The cloud has not caught up with a new machine. */
        TOO_EARLY
    }

    private final Kind kind;
    private final Route route;
    private final Duration retryAfter;
    private boolean lacksCredentials;

    public CloudException(Kind kind, Route route, String message) {
        this(kind, route, message, Duration.ZERO);
    }

    public CloudException(Kind kind, Route route, String message, Duration retryAfter) {
        super(message);
        this.kind = kind;
        this.route = route;
        this.retryAfter = retryAfter;
    }

    public static CloudException refused(Route route, String message) {
        return new CloudException(Kind.REFUSED, route, message);
    }

    public static CloudException failed(Route route, String message) {
        return new CloudException(Kind.FAILED, route, message);
    }

    /** For a status other than 200. The body stays out of the message: it is often HTML. */
    public static CloudException ofStatus(
            Route route, String who, Transport.Response response, String remedyIfRefused) {
        int status = response.status();
        Kind kind = status == 429
                ? Kind.THROTTLED
                : status == 400 || status == 401 || status == 403 ? Kind.REFUSED : Kind.FAILED;
        String remedy = kind == Kind.REFUSED ? remedyIfRefused : "it will be asked again";
        return new CloudException(
                kind,
                route,
                who + " answered " + status + "; " + remedy,
                Backoff.retryAfter(response.header("retry-after")));
    }

    /** The caller has no usable credentials, so that every other request to this cloud would fail in the same way. */
    public static CloudException noCredentials(Kind kind, String message) {
        CloudException failure = new CloudException(kind, Route.CREDENTIALS, message);
        failure.lacksCredentials = true;
        return failure;
    }

    public static CloudException malformed(Route route, String who, String expected) {
        return new CloudException(
                Kind.FAILED,
                route,
                who + " answered with something other than " + expected
                        + "; check that nothing intercepts its address");
    }

    /** The failure that an SDK wrapped, or else one that describes the SDK's own. */
    public static CloudException unwrap(RuntimeException thrown, Route route, String who) {
        return Failures.find(thrown, CloudException.class)
                .orElseGet(() -> new CloudException(Kind.FAILED, route, who + " failed: " + Failures.describe(thrown)));
    }

    public Kind kind() {
        return kind;
    }

    public boolean lacksCredentials() {
        return lacksCredentials;
    }

    public Route route() {
        return route;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
