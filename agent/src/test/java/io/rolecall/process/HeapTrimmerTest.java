package io.rolecall.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapTrimmerTest {
    private final List<byte[]> kept = new ArrayList<>();

    @Test
    void trimsAHeapThatIsLargerAtEveryLook() {
        System.gc();
        HeapTrimmer trimmer = new HeapTrimmer();
        trimmer.trimIfGrown();

        kept.add(new byte[64 * 1024 * 1024]);
        System.gc();
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        trimmer.trimIfGrown();

        assertThat(garbage.refersTo(null)).as("the garbage is collected").isTrue();
        kept.clear();
    }
}
