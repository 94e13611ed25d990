package io.rolecall.cli.preview;

import static java.util.stream.Collectors.joining;

import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.Problem;
import io.rolecall.core.plan.Plan;
import io.rolecall.core.plan.RuleResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sorts a plan's problems by their cause. One refusal by the cloud can leave every rule undecided. */
public final class ProblemCauses {
    private ProblemCauses() {}

    /** The problems under each cause. A problem that does not come from an unread source is its own cause. */
    public static Map<String, List<Problem>> of(Plan plan, Facts facts) {
        Map<Problem, String> cloudCauses = new HashMap<>();
        for (RuleResult result : plan.ruleResults()) {
            if (result instanceof RuleResult.Undecided undecided) {
                facts.firstFailure(undecided.missing()::contains)
                        .ifPresent(
                                reason -> cloudCauses.put(undecided.asProblem(), "cannot read the cloud: " + reason));
            }
        }
        Map<String, List<Problem>> byCause = new LinkedHashMap<>();
        for (Problem problem : plan.problems()) {
            byCause.computeIfAbsent(cloudCauses.getOrDefault(problem, problem.message()), _ -> new ArrayList<>())
                    .add(problem);
        }
        return byCause;
    }

    /** One line for a cause, which names every rule that it affects. */
    public static String describe(String cause, List<Problem> problems) {
        return problems.size() == 1
                ? problems.getFirst().describe()
                : problems.stream()
                                .map(problem -> Text.quote(problem.subject().word()))
                                .distinct()
                                .collect(joining(", ", "rules ", ": "))
                        + Text.printable(cause);
    }
}
