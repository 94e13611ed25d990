package io.rolecall.cli;

import io.rolecall.cloud.TagSelection;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Machine;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import io.rolecall.kube.ApiServer;
import io.rolecall.support.Json;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class FactsCommand extends Subcommand {

    private final Supplier<String> format = flags.output("text", "json");
    private final CommonOptions common = new CommonOptions(flags, terminal);

    FactsCommand(Terminal terminal) {
        super(
                terminal,
                "facts",
                "Show what this machine's cloud says, and from which source.",
                "rolecall facts",
                "rolecall facts --config /etc/rolecall/rolecall.yaml -o json");
    }

    @Override
    public Integer call() throws IOException {
        boolean json = format.get().equals("json");
        Optional<String> node = common.nodeName();
        Facts facts = LocalFacts.read(
                common.rules(),
                terminal,
                node,
                () -> providerId(node.orElseThrow()),
                _ -> TagSelection.ALL,
                _ -> EnumSet.allOf(Source.class));
        if (json) {
            terminal.out().println(Json.pretty(json(facts)));
        } else {
            print(facts);
        }
        return Arrays.stream(Source.values())
                        .allMatch(source -> facts.reading(source).known().isPresent())
                ? Cli.DONE
                : Cli.FAILED;
    }

    private String providerId(String node) throws IOException {
        try (ApiServer cluster = common.cluster()) {
            return CommonOptions.fetch(cluster, node).state().providerId();
        }
    }

    private static Map<String, String> metadata(Facts facts) {
        Map<String, String> fields = new LinkedHashMap<>();
        Machine.FIELDS.forEach(field ->
                facts.metadata(field).known().flatMap(value -> value).ifPresent(value -> fields.put(field, value)));
        return fields;
    }

    private void print(Facts facts) {
        Table sources = new Table("SOURCE", "FROM");
        for (Source source : Source.values()) {
            switch (facts.reading(source)) {
                case Reading.Known<?> known -> sources.add(null, source.id(), known.origin());
                case Reading.Unknown<?> unknown ->
                    sources.add(Terminal.Style.BAD, source.id(), "unknown: " + unknown.reason());
            }
        }
        sources.print(terminal);
        terminal.section("Metadata", lines(metadata(facts)));
        terminal.section(
                "Warm pool",
                facts.warming().known().orElse(false)
                        ? List.of("the instance is warming, so the gate stays")
                        : List.of());
        facts.tags()
                .known()
                .ifPresent(tags ->
                        terminal.section("Tags", tags.byName().isEmpty() ? List.of("none") : lines(tags.byName())));
        facts.groupTags().known().ifPresent(tags -> terminal.section("Group tags", lines(tags.byName())));
    }

    private static List<String> lines(Map<String, String> values) {
        return values.entrySet().stream()
                .map(each -> Text.printable(each.getKey()) + " = " + Text.bare(each.getValue()))
                .toList();
    }

    private static ObjectNode json(Facts facts) {
        ObjectNode root =
                Json.object().put("cloud", facts.cloud().map(Cloud::id).orElse(null));
        metadata(facts).forEach(root.putObject("metadata")::put);
        facts.warming().known().ifPresent(warming -> root.put("warming", warming));
        facts.tags().known().ifPresent(tags -> tags.byName().forEach(root.putObject("tags")::put));
        facts.groupTags().known().ifPresent(tags -> tags.byName().forEach(root.putObject("groupTags")::put));
        ArrayNode sources = root.putArray("sources");
        for (Source source : Source.values()) {
            ObjectNode entry = sources.addObject().put("source", source.id());
            switch (facts.reading(source)) {
                case Reading.Known<?> known -> entry.put("from", known.origin());
                case Reading.Unknown<?> unknown -> entry.put("error", unknown.reason());
            }
        }
        return root;
    }
}
