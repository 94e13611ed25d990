package io.rolecall.daemon.controller;

/**
 * Keeps the heap near to what the fleet needs. The collector lets the heap grow far before it collects any old garbage, such as the
 * earlier copies of Nodes. So a limit that suits the largest fleet would in time be the memory that every fleet takes. For one thread only.
 */
final class HeapTrimmer {
    private static final long MOST_GROWTH = 12 * 1024 * 1024;

    private long usedAfterTrimming = used();
    private long usedAtLastLook;

    /** New objects come and go by themselves, so it judges the heap only just after some have been collected. */
    void trimIfGrown() {
        long used = used();
        if (used < usedAtLastLook && used > usedAfterTrimming + MOST_GROWTH) {
            System.gc();
            usedAfterTrimming = used();
        }
        usedAtLastLook = used();
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
