package io.rolecall.cli;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.Text;
import io.rolecall.preview.PodImpact;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The flag {@code --yes}, and the question that a command asks in its absence before it does harm. */
final class Confirmation {
    private final Terminal terminal;
    private final BooleanSupplier yes;

    /** {@code when} says when the command asks, as a clause for the help. */
    Confirmation(Flags flags, Terminal terminal, String when) {
        this.terminal = terminal;
        yes = flags.toggle(
                "--yes",
                "Do not ask first " + when
                        + ". With no terminal, the command otherwise does nothing, and exits with 1.");
    }

    /** The harm to pods, as a clause. Pods that could not be looked at may be harmed too. */
    static Optional<String> harmTo(PodImpact pods) {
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
    boolean allows(List<String> harms) throws IOException {
        if (harms.isEmpty() || yes.getAsBoolean()) {
            return true;
        }
        String harm = String.join(", and ", harms);
        Optional<BufferedReader> keyboard = terminal.keyboard().get();
        if (keyboard.isEmpty()) {
            terminal.printer().say("nothing was done, since " + harm + "; to go ahead all the same, add --yes");
            return false;
        }
        terminal.out().flush();
        terminal.err().print("rolecall: " + harm + ". Go ahead? [y/N] ");
        terminal.err().flush();
        String answer = Text.lowerAscii(
                requireNonNullElse(keyboard.get().readLine(), "").strip());
        boolean agreed = answer.equals("y") || answer.equals("yes");
        if (!agreed) {
            terminal.printer().say("nothing was done");
        }
        return agreed;
    }
}
