package io.rolecall.kube.client;

import java.time.Duration;

/** How much of a list to ask for at once, and how long a page may take. */
public enum PageSize {
    /** For a reader that may be slow, such as one that prints each item, since the answer stays open meanwhile. */
    SMALL(50, 10),

    /** For one that goes through every pod or every Node, and only takes notes. */
    LARGE(500, 60);

    private final int items;
    private final int seconds;

    PageSize(int items, int seconds) {
        this.items = items;
        this.seconds = seconds;
    }

    public int items() {
        return items;
    }

    Duration timeLimit() {
        return Duration.ofSeconds(seconds);
    }
}
