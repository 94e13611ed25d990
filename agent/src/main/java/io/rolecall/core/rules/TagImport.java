package io.rolecall.core.rules;

import io.rolecall.core.facts.Cloud;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.KeyKind;
import java.util.Optional;

/** A convention by which tags spell out labels and taints. */
public sealed interface TagImport {

    /** The label or taint that a tag's name stands for. */
    record Target(KeyKind kind, String key) {}

    Optional<Target> target(String tagName, Cloud cloud);

    /** Tags whose names are a prefix and then the key. An empty prefix imports nothing of that kind. */
    record Prefixes(String labelPrefix, String taintPrefix) implements TagImport {
        @Override
        public Optional<Target> target(String tagName, Cloud cloud) {
            Optional<Target> label = after(labelPrefix, tagName, cloud).map(key -> new Target(KeyKind.LABEL, key));
            Optional<Target> taint = after(taintPrefix, tagName, cloud).map(key -> new Target(KeyKind.TAINT, key));
            return labelPrefix.length() > taintPrefix.length() ? label.or(() -> taint) : taint.or(() -> label);
        }
    }

    /** The Cluster Autoscaler's node-template tags. The second spelling is for clouds that forbid "/" in a tag's name. */
    record ClusterAutoscaler() implements TagImport {
        private static final Prefixes SLASHED = new Prefixes(
                "k8s.io/cluster-autoscaler/node-template/label/", "k8s.io/cluster-autoscaler/node-template/taint/");
        private static final Prefixes UNDERSCORED =
                new Prefixes(encode(SLASHED.labelPrefix()), encode(SLASHED.taintPrefix()));

        @Override
        public Optional<Target> target(String tagName, Cloud cloud) {
            return SLASHED.target(tagName, cloud)
                    .or(() -> UNDERSCORED
                            .target(tagName, cloud)
                            .map(encoded -> new Target(encoded.kind(), decode(encoded.key()))));
        }

        /** The name of the tag that tells the autoscaler of this key. */
        public static String tagName(Key key, Cloud cloud) {
            String prefix = switch (key) {
                case Key.Label _ -> SLASHED.labelPrefix();
                case Key.Taint _ -> SLASHED.taintPrefix();
                case Key.Annotation _ ->
                    throw new IllegalArgumentException("the autoscaler has no tags for annotations");
            };
            return cloud.tagNames().mayHaveSlash() ? prefix + key.name() : encode(prefix + key.name());
        }

        private static String encode(String name) {
            return name.replace("_", "~2").replace('/', '_');
        }

        private static String decode(String name) {
            return name.replace('_', '/').replace("~2", "_");
        }
    }

    private static Optional<String> after(String prefix, String tagName, Cloud cloud) {
        boolean matches = !prefix.isEmpty()
                && tagName.length() > prefix.length()
                && tagName.regionMatches(cloud.tagNames().ignoresCase(), 0, prefix, 0, prefix.length());
        return matches ? Optional.of(tagName.substring(prefix.length())) : Optional.empty();
    }
}
