package io.rolecall.process;

import java.lang.ref.WeakReference;

/**
 * Keeps the heap near to what the fleet needs. The collector lets the heap grow far before it collects any old garbage, such as the
 * earlier copies of Nodes, or the pages of a long list. So a limit that suits the largest fleet would in time be the memory that every
 * fleet takes. For one thread only.
 */
public final class HeapTrimmer {
    private static final long MOST_GROWTH = 20 * 1024 * 1024;

    private long usedAfterTrimming = used();

    /** Any collection clears this. The heap's size would not show one, since it may have grown again by the next look. */
    private WeakReference<Object> bait = new WeakReference<>(new Object());

    /** New objects come and go by themselves, so it judges the heap only just after some have been collected. */
    public void trimIfGrown() {
        if (!bait.refersTo(null)) {
            return;
        }
        if (used() > usedAfterTrimming + MOST_GROWTH) {
            System.gc();
            usedAfterTrimming = used();
        }
        bait = new WeakReference<>(new Object());
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
