package io.rolecall.kube.client;

import io.rolecall.time.Sleep;

/**
 * The end of one page of a list.
 *
 * @param next the token for the following page, which is empty on the last
 */
public record Page(String resourceVersion, String next) {
    /** A list can take hundreds of pages, and a busy apiserver's {@code Retry-After} for one should not undo them all. */
    private static final int MAX_RETRIES = 5;

    /** Reads the page that a token names. An empty token names the first. */
    public interface Reader {
        Page read(String token) throws ApiException;
    }

    /** Reads every page, and gives the version from which to watch the list. */
    public static String readAll(Reader reader) throws ApiException {
        String token = "";
        int retries = 0;
        while (true) {
            try {
                Page page = reader.read(token);
                if (page.next.isEmpty()) {
                    return page.resourceVersion;
                }
                token = page.next;
                retries = 0;
            } catch (ApiException e) {
                if (e.retryAfter().isZero() || ++retries > MAX_RETRIES || !Sleep.completes(e.retryAfter())) {
                    throw e;
                }
            }
        }
    }

    public static ApiException notAList() {
        return new ApiException("the apiserver answered with something other than a list");
    }
}
