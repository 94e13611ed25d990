package io.rolecall.net;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.Text;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Reads chains of exceptions, whose outer links rarely say what happened. */
public final class Failures {
    private Failures() {}

    public static <T extends Throwable> Optional<T> find(Throwable failure, Class<T> type) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (type.isInstance(link)) {
                return Optional.of(type.cast(link));
            }
        }
        return Optional.empty();
    }

    public static boolean isTimeout(Throwable failure) {
        return find(failure, TimeoutException.class).isPresent()
                || find(failure, HttpTimeoutException.class).isPresent();
    }

    /** Whether no connection was made, so that the server cannot have seen the request. */
    static boolean isConnectFailure(Throwable failure) {
        return find(failure, ConnectException.class).isPresent()
                || find(failure, HttpConnectTimeoutException.class).isPresent();
    }

    /** A few words on why a request failed. */
    public static String describe(Throwable failure) {
        if (isTimeout(failure)) {
            return "no answer in time";
        }
        if (find(failure, UnresolvedAddressException.class).isPresent()) {
            return "its name does not resolve";
        }
        if (find(failure, ConnectException.class).isPresent()) {
            return "cannot connect";
        }
        String message = failure.getClass().getSimpleName();
        for (Throwable link = failure; link != null; link = link.getCause()) {
            message = requireNonNullElse(link.getMessage(), message);
        }
        String prefix = find(failure, SSLException.class).isPresent() ? "TLS failed: " : "";
        return prefix + Text.abbreviate(Text.printable(message), 200);
    }
}
