package io.rolecall.cluster;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The image of one of Rolecall's pods.
 *
 * @param reference what the pod asks for, such as {@code registry.example.com/rolecall:0.2.0}
 * @param id the build that its node has found under that name; empty until the kubelet has said
 */
public record PodImage(String reference, String id) {
    private static final Pattern VERSION_IN_TAG = Pattern.compile(":v?([0-9]+\\.[0-9]+\\.[0-9]+)([-_][^/]*|@.*)?$");

    /** The version that its tag names, if it names one. */
    public Optional<String> versionInTag() {
        return VERSION_IN_TAG.matcher(reference).results().findFirst().map(match -> match.group(1));
    }
}
