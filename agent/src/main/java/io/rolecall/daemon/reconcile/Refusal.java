package io.rolecall.daemon.reconcile;

import io.rolecall.core.node.Change;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Problem;
import io.rolecall.core.node.Subject;
import io.rolecall.kube.client.DenialCause;
import io.rolecall.kube.node.Outcome;

/** Something that admission has refused, and what the operator can do about it. */
record Refusal(Subject subject, String what, Remedy remedy) {

    enum Remedy {
        CHECK_RBAC("check the agent's RBAC and its token"),
        FREE_ANNOTATIONS(
                "the Node's annotations are too full to hold Rolecall's record of its changes, so remove or shorten some"),
        SHRINK_NODE(
                "the Node is as large as etcd allows, so see what fills it with kubectl get node -o yaml --show-managed-fields, or delete it"),
        LOWER_COST(
                "checking the patch exceeds the admission policy's CEL cost limit, so list fewer globs in permit or set fewer keys"),
        USE_OWN_TOKEN("run the agent with the token of a pod on this Node"),
        EXEMPT_FROM_MUTATION(
                "a mutating admission webhook adds its own changes to the agent's writes, so exempt the agent's service account from it"),
        EXEMPT_AGENT("exempt the agent from the policy or webhook that this names"),
        EXEMPT_KEY("exempt that key there, or change the rule to agree with it"),
        ALIGN_PERMIT("give the policy this agent's permit"),
        ALIGN_PERMIT_OR_WEBHOOK(
                "give the policy this agent's permit, and check that no mutating webhook adds keys to its writes"),
        CHANGE_RULE("change the rule, or change the key where it is managed");

        private final String text;

        Remedy(String text) {
            this.text = text;
        }

        /** {@code otherwise} is for a cause that does not settle the remedy by itself. */
        private static Remedy of(DenialCause cause, Remedy otherwise) {
            return switch (cause) {
                case RBAC -> CHECK_RBAC;
                case ANNOTATIONS_FULL -> FREE_ANNOTATIONS;
                case NODE_TOO_LARGE -> SHRINK_NODE;
                case POLICY_TOO_COSTLY -> LOWER_COST;
                case ANOTHER_NODE -> USE_OWN_TOKEN;
                // The agent keeps within these bounds, so someone else has put the excess in its patch.
                case OUT_OF_BOUNDS -> EXEMPT_FROM_MUTATION;
                default -> otherwise;
            };
        }
    }

    /** When no part of a patch is accepted. {@code empty} is whether the refused patch changed nothing. */
    static Refusal ofWholePatch(Outcome.Denied denial, boolean empty) {
        Remedy usual = empty && denial.cause().isOwnPolicy() ? Remedy.EXEMPT_FROM_MUTATION : Remedy.EXEMPT_AGENT;
        return new Refusal(
                Subject.Part.ADMISSION,
                "the Node cannot be patched: " + denial.message(),
                Remedy.of(denial.cause(), usual));
    }

    static Refusal ofChange(Change change, Outcome.Denied denial) {
        DenialCause cause = denial.cause();
        Remedy usual = cause.isOwnPolicy() ? Remedy.ALIGN_PERMIT_OR_WEBHOOK : Remedy.CHANGE_RULE;
        // When the change is to an annotation, the policy's objection to annotations is no sign of a webhook.
        boolean ownDoing = cause == DenialCause.OUT_OF_BOUNDS && change.key() instanceof Key.Annotation;
        return new Refusal(
                subjectOf(change),
                "cannot " + change.summary() + ": " + denial.message(),
                ownDoing ? usual : Remedy.of(cause, usual));
    }

    static Refusal ofStripped(Change change) {
        Key key = change.key();
        return new Refusal(
                subjectOf(change),
                "a mutating admission webhook keeps undoing " + key.kind().word() + " " + key.id(),
                Remedy.EXEMPT_KEY);
    }

    static Refusal ofOwnedList(Outcome.Denied denial) {
        return new Refusal(
                Subject.Part.STATE,
                "cannot put keys that were set earlier on the owned list, so they could not be released outside permit: "
                        + denial.message(),
                Remedy.of(denial.cause(), Remedy.ALIGN_PERMIT));
    }

    private static Subject subjectOf(Change change) {
        return change.purpose() == Change.Purpose.LIFT_GATE ? Subject.Part.GATE : new Subject.OfRule(change.rule());
    }

    boolean isForLackOfRoom() {
        return remedy == Remedy.FREE_ANNOTATIONS || remedy == Remedy.SHRINK_NODE;
    }

    Problem problem() {
        return new Problem(subject, what + "; " + remedy.text);
    }
}
