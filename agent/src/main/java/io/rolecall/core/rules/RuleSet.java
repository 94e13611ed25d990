package io.rolecall.core.rules;

import java.util.List;

/**
 * The part of a rules file that a plan depends on.
 *
 * @param instance the installation of Rolecall that applies these rules, whose name goes on what it records
 */
public record RuleSet(List<Rule> rules, Permit permit, Gate gate, String roleValue, String instance) {
    public static final String DEFAULT_INSTANCE = "rolecall";

    public RuleSet(List<Rule> rules, Permit permit, Gate gate, String roleValue) {
        this(rules, permit, gate, roleValue, DEFAULT_INSTANCE);
    }

    public RuleSet withRules(List<Rule> replacement) {
        return new RuleSet(replacement, permit, gate, roleValue, instance);
    }

    public RuleSet withInstance(String name) {
        return new RuleSet(rules, permit, gate, roleValue, name);
    }
}
