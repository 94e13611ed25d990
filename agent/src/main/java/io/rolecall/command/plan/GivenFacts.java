package io.rolecall.command.plan;

import io.rolecall.cli.Session;
import io.rolecall.cli.output.Printer;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.rules.Variable;
import io.rolecall.process.UsageException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The flags {@code --tag} and {@code --metadata}, with which {@code plan} is told the facts instead of reading them. */
final class GivenFacts {
    @Option(names = "--tag", paramLabel = "K=V", description = "A tag of the machine. Repeat it for more.")
    List<String> tags = new ArrayList<>();

    @Option(
            names = "--metadata",
            paramLabel = "K=V",
            description = "A metadata field of the machine. Repeat it for more.")
    List<String> metadata = new ArrayList<>();

    private final Printer printer;

    GivenFacts(Session session) {
        printer = session.printer();
    }

    boolean areGiven() {
        return !tags.isEmpty() || !metadata.isEmpty();
    }

    /** {@code cloudMatters} is whether the output depends on the cloud even if no rule does. */
    Facts facts(RulesFile file, NodeState node, boolean cloudMatters) {
        Map<String, String> fields = pairs("--metadata", metadata);
        for (String field : fields.keySet()) {
            if (!Machine.FIELDS.contains(field)) {
                throw new UsageException(
                        "unknown metadata " + Text.quote(field) + "; " + Spelling.suggest(field, Machine.FIELDS));
            }
        }
        Optional<Cloud> cloud = Optional.ofNullable(fields.get("cloud"))
                .map(id -> Cloud.of(id)
                        .orElseThrow(() -> new UsageException(
                                "--metadata cloud is " + Text.quote(id) + "; use " + Cloud.choices())))
                .or(file.cloud()::cloud)
                .or(() -> Clouds.named(node.providerId()));
        if (cloud.isEmpty() && (cloudMatters || readsCloud(file))) {
            printer.say("taking the cloud to be AWS; to choose, add --metadata cloud= with " + Cloud.choices());
        }
        Map<String, String> given = pairs("--tag", tags);
        if (cloud.equals(Optional.of(Cloud.NONE)) && !given.isEmpty()) {
            printer.say("--tag is ignored, since with cloud none there are no tags");
            given = Map.of();
        }
        return Facts.given(cloud.orElse(Cloud.AWS), fields, given, "the command line");
    }

    private static boolean readsCloud(RulesFile file) {
        return file.rules().rules().stream()
                .anyMatch(rule -> rule.variables().contains(new Variable(Variable.Scope.METADATA, "cloud")));
    }

    private static Map<String, String> pairs(String flag, List<String> pairs) {
        Map<String, String> map = new LinkedHashMap<>();
        for (String pair : pairs) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw new UsageException(flag + " is " + Text.quote(pair) + "; write it as KEY=VALUE");
            }
            if (map.put(pair.substring(0, equals), pair.substring(equals + 1)) != null) {
                throw new UsageException(flag + " gives " + Text.quote(pair.substring(0, equals)) + " twice; keep one");
            }
        }
        return map;
    }
}
