package io.rolecall.daemon.reconcile;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** When a Node should next be reconciled. */
public sealed interface NextPass {
    /** Something was written or learnt, so there is a new plan to make. */
    record AtOnce() implements NextPass {}

    /** The apiserver needs a rest, so even a change to the Node has to wait this long. */
    record AfterPause(Duration pause) implements NextPass {}

    /** There is nothing to do until the Node or its facts change, or else until the given time on the steady clock. */
    record OnChange(Optional<Instant> atTheLatest) implements NextPass {
        /** Brings the next pass forward to this time, if that is sooner. */
        public OnChange orAt(Optional<Instant> time) {
            return new OnChange(
                    Stream.concat(atTheLatest.stream(), time.stream()).min(Comparator.naturalOrder()));
        }
    }
}
