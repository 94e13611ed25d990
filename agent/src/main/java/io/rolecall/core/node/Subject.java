package io.rolecall.core.node;

import io.rolecall.core.Text;
import java.util.Optional;
import java.util.stream.Stream;

/** What a {@link Problem} is about: one of the user's rules, or a part of Rolecall. */
public sealed interface Subject {
    /** The name under which it is shown and stored. A rule may have the same name as a part. */
    String word();

    record OfRule(String word) implements Subject {
        public OfRule {
            word = Text.abbreviate(Text.printable(word), Ledger.MAX_RULE_NAME);
        }
    }

    enum Part implements Subject {
        /** Admission refuses the whole of a patch. */
        ADMISSION,
        /** The admission policy that should confine Rolecall is not in force. */
        ADMISSION_POLICY,
        /** The agent's pod is missing or not ready. */
        AGENT,
        APISERVER,
        CLOUD,
        /** The Node changes between every read and write. */
        CONFLICT,
        CONTROLLER,
        /** A gated Node's claim to be an instance was found false. */
        FALSE_CLAIM,
        GATE,
        /** The Node is too large to be read. */
        NODE,
        /** The controller has yet to check the Node, which should pass within moments. */
        PENDING,
        /** The Node's providerID names another machine. */
        PROVIDER_ID,
        ROLECALL,
        /** A pod with earlier rules still serves the Node. */
        ROLLOUT,
        /** Rolecall's own record on the Node. */
        STATE,
        /** A pod of another version than the chart's serves the Node. */
        VERSION,
        WATCH,
        WRITE_FIGHT;

        @Override
        public String word() {
            return Text.lowerAscii(name()).replace('_', '-');
        }

        public static Optional<Part> named(String word) {
            return Stream.of(values()).filter(part -> part.word().equals(word)).findFirst();
        }
    }
}
