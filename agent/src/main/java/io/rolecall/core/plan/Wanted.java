package io.rolecall.core.plan;

import io.rolecall.core.node.Key;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What the rules ask for as a whole.
 *
 * @param claims the claim that stands for each key
 * @param overruled each claim that lost to a later, contradicting one
 */
public record Wanted(NavigableMap<Key, Claim> claims, List<Overruled> overruled) {

    public record Overruled(Claim loser, Claim winner) {}

    static Wanted of(List<RuleResult> ruleResults) {
        NavigableMap<Key, Claim> claims = new TreeMap<>();
        List<Overruled> overruled = new ArrayList<>();
        for (RuleResult result : ruleResults) {
            if (result instanceof RuleResult.Fired fired) {
                for (Claim claim : fired.claims()) {
                    claims.merge(claim.key(), claim, (earlier, later) -> {
                        if (later.contradicts(earlier)) {
                            overruled.add(new Overruled(earlier, later));
                            return later;
                        }
                        // A role only asks for its label to be there,
                        // so an earlier rule's exact value for that label stays.
                        return later.kind() == Claim.Kind.PRESENT && earlier.kind() == Claim.Kind.EXACT
                                ? earlier
                                : later;
                    });
                }
            }
        }
        return new Wanted(Collections.unmodifiableNavigableMap(claims), List.copyOf(overruled));
    }
}
