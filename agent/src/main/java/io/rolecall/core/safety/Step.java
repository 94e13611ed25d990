package io.rolecall.core.safety;

/** What to do with a Node's plan now. */
public sealed interface Step {
    /** Why a plan may go ahead. */
    enum Grounds {
        /** It need not wait: it is not disruptive, the Node is new, it is an undo, or {@code safety} is off. */
        AT_ONCE,
        APPROVED,
        /** It has waited, and the Node counts against the budget from now on. */
        WITHIN_BUDGET
    }

    record Apply(Grounds grounds) implements Step {}

    /** Record the plan as waiting, and only repair drift. */
    record Wait() implements Step {}

    /** Go on waiting, take a {@link Census} and ask again with it. */
    record TakeCensus() implements Step {}

    /** Go on waiting, have the tags read, and ask again when they have been. */
    record ReadTags() implements Step {}

    /** Record the plan as held, and only repair drift. */
    record Hold(String reason) implements Step {}

    /** Change nothing, except to lift a gate that has come back. */
    record Pause() implements Step {}
}
