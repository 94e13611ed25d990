package io.rolecall.core.rules;

import io.rolecall.core.node.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What has to hold before the controller believes that a Node is the instance that it claims to be.
 *
 * @param instances conditions on the instance's tags and metadata, which tell this cluster's machines from any other's
 * @param nameTag a tag whose value counts as one more name of an EC2 instance
 */
public record Verify(Names names, List<Condition> instances, Optional<String> nameTag) {

    public static final Verify DEFAULT = new Verify(Names.EXACT, List.of(), Optional.empty());

    /** How a Node's name, the one thing about it that is authenticated, is compared with its instance's names. */
    public enum Names {
        EXACT,
        /** Only the first DNS label is compared. */
        HOST,
        OFF;

        public boolean accept(String nodeName, Set<String> instanceNames) {
            return switch (this) {
                case EXACT -> instanceNames.contains(nodeName);
                case HOST ->
                    instanceNames.stream().map(Syntax::firstLabel).anyMatch(Syntax.firstLabel(nodeName)::equals);
                case OFF -> true;
            };
        }
    }

    public boolean readsTags() {
        return !namesOf(Variable.Scope.TAGS).isEmpty();
    }

    /** Whether it names this cluster's accounts, subscriptions or projects outright. Anyone could make one that fits a pattern. */
    public boolean pinsAccount() {
        Variable account = new Variable(Variable.Scope.METADATA, "account");
        return instances.stream()
                .anyMatch(condition -> condition instanceof Condition.Matches matches
                        && matches.variable().equals(account)
                        && matches.globs().stream().allMatch(TextPattern::isLiteral));
    }

    /** The names of the tags, or of the metadata fields, that it reads. */
    public List<String> namesOf(Variable.Scope scope) {
        return instances.stream()
                .flatMap(condition -> condition instanceof Condition.Matches matches
                        ? Stream.of(matches.variable())
                        : Stream.<Variable>empty())
                .filter(variable -> variable.scope() == scope)
                .map(Variable::name)
                .toList();
    }
}
