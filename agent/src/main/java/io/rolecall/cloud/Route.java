package io.rolecall.cloud;

import java.time.Duration;

/** The kind of endpoint that a request goes to, which settles its time limit, its proxy and how often it is made. */
public enum Route {
    /** The machine's metadata service: free to call, and never through a proxy. */
    METADATA(3),
    /** A credential service on the machine or its host, which may have to ask elsewhere first. Never through a proxy. */
    CREDENTIALS(10),
    /** A cloud API, whose rate limit the whole account shares. */
    API(10),
    /** A cloud API's list of many machines, which is slower and larger than any other answer. */
    BATCH(30);

    private final int limitSeconds;

    Route(int limitSeconds) {
        this.limitSeconds = limitSeconds;
    }

    public Duration timeLimit() {
        return Duration.ofSeconds(limitSeconds);
    }

    public int maxBodyBytes() {
        return (this == BATCH ? 16 : 1) * 1024 * 1024;
    }

    public boolean mayUseProxy() {
        return this == API || this == BATCH;
    }
}
