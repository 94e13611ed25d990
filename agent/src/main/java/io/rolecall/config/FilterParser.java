package io.rolecall.config;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Position;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.core.Spelling;
import io.rolecall.core.Text;
import io.rolecall.core.rules.Filter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Parses the filters of a placeholder. It knows the file's maps, and notes which of them are used. */
final class FilterParser {
    private static final List<String> PLAIN = List.of("slug", "lower", "trim", "split");
    private static final List<String> WITH_ARGUMENT = List.of("trimPrefix", "trimSuffix", "map", "default");
    private static final int MAX_FILTERS = 16;

    private final Map<String, Map<String, String>> maps = new LinkedHashMap<>();
    private final Map<String, Position> unusedMaps = new LinkedHashMap<>();
    private final Diagnostics diagnostics;

    /** {@code section} is the file's {@code maps}. */
    FilterParser(Section section, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        for (Yaml.Field map : section.fields()) {
            maps.put(
                    map.name(),
                    section.section(map.name(), "map " + Text.quote(map.name())).strings());
            unusedMaps.put(map.name(), map.at());
        }
    }

    /** The place of each map that no filter has named so far. */
    Map<String, Position> unusedMaps() {
        return unusedMaps;
    }

    /** {@code steps} are the texts between the bars. It is empty if any of them is wrong, which has then been reported. */
    Optional<List<Filter>> parse(List<String> steps, boolean inRoles, Position at) {
        if (steps.size() > MAX_FILTERS) {
            return reject(at, "a placeholder has more than the limit of " + MAX_FILTERS + " filters; use fewer");
        }
        List<Filter> filters = new ArrayList<>();
        steps.forEach(step -> filter(step, inRoles, at).ifPresent(filters::add));
        if (Collections.frequency(filters, new Filter.Split()) > 1) {
            return reject(at, "a placeholder has the filter split twice; keep one");
        }
        return filters.size() == steps.size() ? Optional.of(List.copyOf(filters)) : Optional.empty();
    }

    private Optional<Filter> filter(String step, boolean inRoles, Position at) {
        int colon = step.indexOf(':');
        String name = (colon < 0 ? step : step.substring(0, colon)).strip();
        String argument = step.substring(colon + 1);
        if (PLAIN.contains(name) && colon >= 0) {
            return reject(at, "the filter " + name + " takes no argument; write \"|" + name + "\"");
        }
        if (WITH_ARGUMENT.contains(name) && (colon < 0 || (argument.isEmpty() && !name.equals("default")))) {
            return reject(
                    at,
                    "the filter " + name + " needs an argument; write \"|" + name
                            + (name.equals("map") ? ":NAME\"" : ":TEXT\""));
        }
        return switch (name) {
            case "slug" -> Optional.of(new Filter.Slug());
            case "lower" -> Optional.of(new Filter.Lower());
            case "trim" -> Optional.of(new Filter.Trim());
            case "split" ->
                inRoles
                        ? Optional.of(new Filter.Split())
                        : reject(
                                at,
                                "the filter split works in roles only, since a key has one value; remove it, or use |slug");
            case "trimPrefix" -> Optional.of(new Filter.TrimPrefix(argument));
            case "trimSuffix" -> Optional.of(new Filter.TrimSuffix(argument));
            case "default" -> Optional.of(new Filter.Default(argument));
            case "map" -> lookup(argument.strip(), at);
            default ->
                reject(
                        at,
                        "unknown filter " + Text.quote(name) + "; "
                                + Spelling.suggest(
                                        name,
                                        Stream.concat(PLAIN.stream(), WITH_ARGUMENT.stream())
                                                .toList()));
        };
    }

    private Optional<Filter> lookup(String name, Position at) {
        Map<String, String> entries = maps.get(name);
        if (entries == null) {
            return reject(
                    at,
                    "unknown map " + Text.quote(name) + "; "
                            + (maps.isEmpty()
                                    ? "define it under maps, at the top of the file"
                                    : Spelling.suggest(name, maps.keySet())));
        }
        unusedMaps.remove(name);
        return Optional.of(new Filter.Lookup(name, entries));
    }

    private <T> Optional<T> reject(Position at, String message) {
        diagnostics.error(at, message);
        return Optional.empty();
    }
}
