package io.rolecall.cli.bulk;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.cli.Session;
import io.rolecall.cli.preview.PodImpact;
import io.rolecall.core.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The question that a command asks before it does harm. {@code yes} is whether the flag {@code --yes} has answered it already. */
public record Confirmation(Session session, boolean yes) {

    /** The harm to pods, as a clause. Pods that could not be looked at may be harmed too. */
    public static Optional<String> harmTo(PodImpact pods) {
        if (pods instanceof PodImpact.NotChecked) {
            return Optional.of("pods may be evicted or stranded, since they could not be checked");
        }
        long harmed = pods.affected().stream()
                .filter(pod -> pod.stranded() || pod.harm().evicted())
                .count();
        return harmed == 0
                ? Optional.empty()
                : Optional.of(Text.count(harmed, "pod") + " would be evicted or stranded");
    }

    /** Whether to go on. It asks only if there is some harm, each of which is a clause. */
    public boolean allows(List<String> harms) throws IOException {
        if (harms.isEmpty() || yes) {
            return true;
        }
        String harm = String.join(", and ", harms);
        Optional<BufferedReader> keyboard = session.keyboard();
        if (keyboard.isEmpty()) {
            session.printer().say("nothing was done, since " + harm + "; to go ahead all the same, add --yes");
            return false;
        }
        session.printer().ask(harm + ". Go ahead? [y/N] ");
        String answer = Text.lowerAscii(
                requireNonNullElse(keyboard.get().readLine(), "").strip());
        boolean agreed = answer.equals("y") || answer.equals("yes");
        if (!agreed) {
            session.printer().say("nothing was done");
        }
        return agreed;
    }
}
