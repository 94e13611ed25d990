package io.rolecall.cli;

import picocli.CommandLine.Option;

/** The flag {@code -l}. The apiserver judges the selector's syntax, as it does for kubectl. */
public class SelectorOption {
    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Only the Nodes with these labels, as in kubectl.")
    String selector = "";

    /** Empty if none is given. */
    public String selector() {
        return selector;
    }
}
