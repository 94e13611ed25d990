package io.rolecall.core.pools;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the steady part of a pool's name from its zone, and from what a tool has generated and will change when it replaces the pool. */
public final class PoolNames {
    /** As in web-1a, web-us-east-1a, web-europe-west1-b and web-az1. */
    private static final List<String> ZONES = List.of(
            "-(?:[a-z]{2}(?:-gov)?-[a-z]+-)?[1-9][a-f]",
            "-[a-z]+-(?:north|south|east|west|central)+[1-9]-[a-f]", "-(?:az|z|zone)-?[1-3a-f]");

    /** The name of an AKS pool can have no dash. */
    private static final String AKS_ZONE = "z[1-3]";

    /** What Terraform, GKE, AKS, EKS and CloudFormation add. Terraform's is a time, or random in some versions. */
    private static final List<String> GENERATED = List.of(
            "(?:-[0-9A-Za-z]{26}|[0-9]{18}[0-9a-f]{8})",
            "-[0-9a-f]{8}-grp", "-[0-9]{8}-vmss", "-[0-9a-f-]{36}", "-NodeGroup-[A-Za-z0-9]{12,13}");

    /** A long number, an address, a hash, or a long word in which letters and digits alternate. */
    private static final Pattern LOOKS_GENERATED =
            Pattern.compile("[0-9]{6}|([0-9]+[-.]){3}[0-9]|\\b(?=[a-f]*[0-9])[0-9a-f]{8}"
                    + "|\\b(?=[A-Za-z0-9]{10})[A-Za-z]*([0-9]+[A-Za-z]+){2}|-(?=[A-Z]*[0-9])[A-Z0-9]{12}");

    private PoolNames() {}

    /** A regex for the endings that these names have, which means the same to Java as to RE2. It is empty if they have none. */
    public static String endingOf(boolean isAks, Set<String> names) {
        String generated = anyOf(GENERATED, "", names);
        return anyOf(isAks || generated.contains("vmss") ? List.of(AKS_ZONE) : ZONES, generated, names) + generated;
    }

    private static String anyOf(List<String> endings, String followedBy, Set<String> names) {
        String found = endings.stream()
                .filter(ending -> names.stream()
                        .anyMatch(Pattern.compile(".+" + ending + followedBy).asMatchPredicate()))
                .collect(joining("|"));
        return found.isEmpty() ? "" : "(?:" + found + ")?";
    }

    /** Whether a name, less its ending, still has a part that the next pool is unlikely to share. */
    public static boolean looksGenerated(String name) {
        return LOOKS_GENERATED.matcher(name).find();
    }
}
