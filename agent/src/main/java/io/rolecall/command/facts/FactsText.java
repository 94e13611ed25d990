package io.rolecall.command.facts;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.rolecall.cli.facts.FactsJson;
import io.rolecall.cli.facts.ShownFacts;
import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Style;
import io.rolecall.cli.output.Table;
import io.rolecall.core.Text;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Reading;
import io.rolecall.core.facts.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Facts for people. */
public record FactsText(Printer printer) {
    private static final int CELL_WIDTH = 200;

    public void print(ShownFacts shown) {
        Facts facts = shown.facts();
        Table sources = new Table("SOURCE", "FROM");
        for (Source source : Source.values()) {
            switch (facts.reading(source)) {
                case Reading.Known<?> known -> sources.add(null, source.id(), known.origin());
                case Reading.Unknown<?> unknown -> sources.add(Style.BAD, source.id(), "unknown: " + unknown.reason());
            }
        }
        sources.print(printer);
        printer.section("Metadata", lines(FactsJson.metadata(facts)));
        printer.section(
                "Warm pool",
                facts.warming().known().orElse(false)
                        ? List.of("the instance is warming, so the gate stays")
                        : List.of());
        facts.tags()
                .known()
                .ifPresent(tags ->
                        printer.section("Tags", tags.byName().isEmpty() ? List.of("none") : lines(tags.byName())));
        facts.groupTags().known().ifPresent(tags -> printer.section("Group tags", lines(tags.byName())));
        printWithheld(shown.withheld());
    }

    /** A row for each Node, and then each reason why some could not be read, once. */
    public void printFleet(Map<String, ShownFacts> fleet) {
        Table table = new Table("NAME", "CLOUD", "ZONE", "TYPE", "GROUP", "TAGS");
        Map<String, List<String>> unread = new LinkedHashMap<>();
        fleet.forEach((name, shown) -> {
            Facts facts = shown.facts();
            Map<String, String> metadata = FactsJson.metadata(facts);
            Optional<String> failure = facts.firstFailure(_ -> true);
            failure.ifPresent(reason ->
                    unread.computeIfAbsent(reason, _ -> new ArrayList<>()).add(name));
            String tags = facts.certainTags()
                    .known()
                    .map(all -> all.byName().entrySet().stream()
                            .map(tag -> Text.bare(tag.getKey()) + "=" + Text.bare(tag.getValue()))
                            .collect(joining(" ")))
                    .orElse("<unknown>");
            table.add(
                    failure.isPresent() ? Style.BAD : null,
                    name,
                    metadata.getOrDefault("cloud", "-"),
                    metadata.getOrDefault("zone", "-"),
                    metadata.getOrDefault("instanceType", "-"),
                    metadata.getOrDefault("group", "-"),
                    Text.abbreviate(tags, CELL_WIDTH));
        });
        table.print(printer);
        printWithheld(fleet.values().stream()
                .flatMap(shown -> shown.withheld().stream())
                .collect(toCollection(TreeSet::new)));
        printer.section(
                "Not read in full",
                unread.entrySet().stream()
                        .map(each -> Text.nodes(each.getValue()) + ": " + Text.printable(each.getKey()))
                        .toList());
    }

    private void printWithheld(Set<String> names) {
        printer.section(
                "Tags that are not shown, since they look like secrets and no rule reads them",
                names.stream().map(Text::printable).toList());
    }

    private static List<String> lines(Map<String, String> values) {
        return values.entrySet().stream()
                .map(each -> Text.printable(each.getKey()) + " = " + Text.bare(each.getValue()))
                .toList();
    }
}
