package io.rolecall.config;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Key;
import io.rolecall.core.node.NodeState;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One case for {@code rolecall test}: a machine and its Node, and what the Node should look like once the rules have run.
 * An expectation that is absent is not checked.
 *
 * @param place {@code file:line}
 * @param roles exactly these, in lower case
 * @param taints exactly these, as kubectl writes them
 * @param values at least these labels and annotations; an empty value means that the key is absent
 * @param undecided the names of exactly the rules that are undecided
 */
public record RuleCase(
        String name,
        String place,
        Facts facts,
        NodeState node,
        Optional<Set<String>> roles,
        Optional<Map<Key, String>> taints,
        Map<Key, Optional<String>> values,
        Set<String> undecided) {

    /** Throws {@code InvalidFileException} with everything that is wrong with the file. */
    public static List<RuleCase> load(Path file, RulesFile rules) {
        return new CasesReader(file, rules).read();
    }
}
