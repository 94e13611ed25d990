package io.rolecall.core.inference;

import static java.util.stream.Collectors.toSet;

import io.rolecall.core.Text;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.Roles;
import io.rolecall.core.pools.PoolMarkers;
import io.rolecall.core.pools.PoolNames;
import io.rolecall.core.rules.Variable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Something that a rule could tell nodes apart by: a tag, a metadata field or a label, less any zone or generated ending of its value. */
final class Trait {
    /** In the order in which they are preferred. A kubelet can choose its labels, and a pool's next machine may be of another type. */
    enum Kind {
        /** A tag whose name suggests that it says what a machine is for. */
        ROLE_TAG,
        POOL_TAG,
        GROUP,
        /** The tag {@code Name}, which stands in for a group whose own name is generated. */
        NAME_TAG,
        TAG,
        POOL_LABEL,
        METADATA,
        LABEL;

        boolean namesPools() {
            return this == POOL_TAG || this == GROUP || this == NAME_TAG || this == POOL_LABEL;
        }
    }

    /** Of two that say the same, the one with the shorter name is usually the original. */
    static final Comparator<Trait> PREFERENCE = Comparator.comparing((Trait trait) -> trait.kind)
            .thenComparingInt(trait -> trait.variable.name().length())
            .thenComparing(trait -> trait.variable.name());

    static final Variable NAME = new Variable(Variable.Scope.TAGS, "Name");
    static final Variable GROUP = new Variable(Variable.Scope.METADATA, "group");

    /** Names of what is particular to one machine, one zone or one version of a pool, and of what may be a secret. */
    private static final Pattern UNFIT_NAME = Pattern.compile(
            "(?s)(.*[:/_.-])?(name|id|uid|uuid|arn|ip|ami|sha|date|time|key|keys|pass|pwd|data|auth|cert|region|az|account)|aws:.*|<<|rolecall\\.io/.*|(aks-managed-|goog-|gci-).*|beta\\..*|failure-domain\\..*"
                    + "|.*(zone|hostname|instanceid|nodeclaim|version|revision|image|hash|launch|creat|updat|expir|timestamp|serial|secret|token|passw|credential|script|private).*");

    /** Names such as {@code role-name}, which the first alternative above would otherwise rule out. */
    private static final Pattern ROLE_NAME = Pattern.compile(
            "(?s)(.*[:/_.-])?(node|k8s|server)?(roles?|tier|workload|purpose|function|type|class|group|dedicated)([-_]?name)?");

    /** An id, a time or a key. */
    private static final Pattern UNFIT_VALUE =
            Pattern.compile("(?s).{64,}|.*([0-9]{8}|[0-9a-f]{12}|[0-9]{4}-[0-9]{2}-[0-9]{2}|[A-Za-z0-9+/=]{24}|://).*");

    final Variable variable;
    final Kind kind;

    /** Regexes for what stands before and after the part that counts. They mean the same to Java as to RE2. */
    private final String before;

    private final String after;
    private final Pattern whole;

    private Trait(Variable variable, Kind kind, String before, String after) {
        this.variable = variable;
        this.kind = kind;
        this.before = before;
        this.after = after;
        whole = Pattern.compile(before + "(" + anyValue() + ")" + after);
    }

    /** The traits of a variable that has these values in the fleet. There are none if no rule should rest on it. */
    static List<Trait> of(Variable variable, Set<String> values) {
        Kind kind = kindOf(variable);
        boolean isAks = variable.name().matches("(?i)aks-.*|.*agentpool");
        if (variable.equals(PoolMarkers.GKE_LABELS)) {
            String before = "(?:.*,)?cloud\\.google\\.com/gke-nodepool=";
            Trait whole = new Trait(variable, kind, before, "(?:,.*)?");
            Set<String> pools =
                    values.stream().flatMap(value -> whole.read(value).stream()).collect(toSet());
            return List.of(new Trait(variable, kind, before, PoolNames.endingOf(isAks, pools) + whole.after));
        }
        String name = Text.lowerAscii(variable.name());
        Kind plain = variable.scope() == Variable.Scope.NODE_LABELS ? Kind.LABEL : Kind.TAG;
        boolean hasUnfitValue = values.stream().anyMatch(UNFIT_VALUE.asMatchPredicate());
        if (kind.namesPools()) {
            Trait steady = new Trait(variable, kind, "", PoolNames.endingOf(isAks, values));
            // Pools that differ only by their zone may still have roles of their own, which the whole name then
            // explains.
            return steady.isWholeValue()
                            || hasUnfitValue
                            || kind == Kind.NAME_TAG
                            || values.stream().anyMatch(PoolNames::looksGenerated)
                    ? List.of(steady)
                    : List.of(steady, new Trait(variable, plain, "", ""));
        }
        boolean isRole = plain == Kind.LABEL
                && Roles.named(new Key.Label(variable.name()), "any").isPresent();
        boolean hasUnfitName = UNFIT_NAME.matcher(name).matches()
                && !(name.endsWith("name") && ROLE_NAME.matcher(name).matches());
        return isRole || hasUnfitName || hasUnfitValue ? List.of() : List.of(new Trait(variable, kind, "", ""));
    }

    private static Kind kindOf(Variable variable) {
        return switch (variable.scope()) {
            case TAGS -> {
                if (PoolMarkers.namesPool(variable)) {
                    yield Kind.POOL_TAG;
                }
                boolean saysPurpose =
                        ROLE_NAME.matcher(Text.lowerAscii(variable.name())).matches();
                yield variable.equals(NAME) ? Kind.NAME_TAG : saysPurpose ? Kind.ROLE_TAG : Kind.TAG;
            }
            case METADATA -> variable.equals(GROUP) ? Kind.GROUP : Kind.METADATA;
            default -> PoolMarkers.namesPool(variable) ? Kind.POOL_LABEL : Kind.LABEL;
        };
    }

    boolean isLabel() {
        return variable.scope() == Variable.Scope.NODE_LABELS;
    }

    private boolean isWholeValue() {
        return before.isEmpty() && after.isEmpty();
    }

    private String anyValue() {
        return before.isEmpty() ? ".+?" : "[^,]+?";
    }

    /** The part of the variable's value that counts, if it has one. */
    Optional<String> read(String value) {
        return isWholeValue()
                ? Optional.of(value)
                : Optional.of(whole.matcher(value)).filter(Matcher::matches).map(match -> match.group(1));
    }

    /** What matches this value, and no other. */
    Draft.Match only(String value) {
        return isWholeValue() && value.chars().noneMatch(c -> "*?$".indexOf(c) >= 0)
                ? new Draft.Match(value, false)
                : new Draft.Match(before + value.replaceAll("[\\p{Punct}&&[^-_]]", "\\\\$0") + after, true);
    }

    /** What matches any value, and captures it for {@link #placeholder}. */
    Draft.Match any() {
        return isWholeValue()
                ? new Draft.Match("*", false)
                : new Draft.Match(before + "(?P<pool>" + anyValue() + ")" + after, true);
    }

    /** What stands for the value in {@code $(...)}; empty if the variable's name cannot be written there. */
    Optional<String> placeholder() {
        String scope = isLabel() ? "nodeLabels." : variable.scope() == Variable.Scope.TAGS ? "tags." : "metadata.";
        return isWholeValue()
                ? Optional.of(scope + variable.name()).filter(text -> text.matches("[\\w.:/@=-]+"))
                : Optional.of("match.pool");
    }
}
