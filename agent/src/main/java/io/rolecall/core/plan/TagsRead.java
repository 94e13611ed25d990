package io.rolecall.core.plan;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.rules.Regex;
import io.rolecall.core.rules.Rule;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.core.rules.TagImport;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.core.rules.Variable;
import io.rolecall.core.rules.Verify;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Which tags a rules file reads.
 *
 * @param names those that it names outright
 * @param patterns the globs and regexes of its {@code forEach} rules
 * @param group whether it reads the machine's group, which a cloud may give as a tag
 * @param nameTag the tag by which a machine may be found, which the cloud compares itself
 */
public record TagsRead(
        Set<String> names,
        List<TextPattern> patterns,
        List<TagImport> imports,
        boolean group,
        Optional<String> nameTag) {

    public static final TagsRead NONE = new TagsRead(Set.of(), List.of(), List.of(), false, Optional.empty());
    private static final Variable GROUP = new Variable(Variable.Scope.METADATA, "group");

    public static TagsRead of(RuleSet rules) {
        Set<String> names = new TreeSet<>();
        List<TextPattern> patterns = new ArrayList<>();
        List<TagImport> imports = new ArrayList<>();
        for (Rule rule : rules.rules()) {
            rule.tagImport().ifPresent(imports::add);
            patterns.addAll(rule.forEachOf(Variable.Scope.TAGS));
            rule.variables().stream()
                    .filter(read -> read.scope() == Variable.Scope.TAGS)
                    .forEach(read -> names.add(read.name()));
        }
        return new TagsRead(
                names,
                patterns,
                imports,
                rules.rules().stream().anyMatch(rule -> rule.variables().contains(GROUP)),
                Optional.empty());
    }

    /** These, and the tags by which the controller checks an instance. */
    public TagsRead and(Verify verify) {
        Set<String> more = new TreeSet<>(names);
        more.addAll(verify.namesOf(Variable.Scope.TAGS));
        return new TagsRead(
                more,
                patterns,
                imports,
                group || verify.namesOf(Variable.Scope.METADATA).contains(GROUP.name()),
                verify.nameTag());
    }

    public TagsRead andGroup() {
        return new TagsRead(names, patterns, imports, true, nameTag);
    }

    /** Accepts the name of each tag that is read on this cloud. */
    public Predicate<String> on(Cloud cloud) {
        Set<String> named = new TreeSet<>(cloud.tagOrder());
        named.addAll(names);
        return name -> named.contains(name)
                || (!cloud.isSecretTag(name)
                        && (TextPattern.firstMatch(
                                                patterns, name, cloud.tagNames().ignoresCase())
                                        .isPresent()
                                || imports.stream()
                                        .anyMatch(convention ->
                                                convention.target(name, cloud).isPresent())));
    }

    /**
     * A text for each name, pattern and import by which tags are read. A snapshot stores these, so that a later plan can tell
     * whether its own rules read a tag that the snapshot may have left out. So they are a stored format, and no message shares their wording.
     */
    public Set<String> describe() {
        Set<String> texts = new TreeSet<>(names);
        patterns.forEach(pattern ->
                texts.add("forEach " + (pattern instanceof Regex ? "the regex " : "") + Text.quote(pattern.pattern())));
        imports.forEach(convention -> texts.add("import "
                + switch (convention) {
                    case TagImport.Prefixes prefixes ->
                        Text.quote(prefixes.labelPrefix()) + " " + Text.quote(prefixes.taintPrefix());
                    case TagImport.ClusterAutoscaler _ -> "cluster-autoscaler";
                }));
        return texts;
    }
}
