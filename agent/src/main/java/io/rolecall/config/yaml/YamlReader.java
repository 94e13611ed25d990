package io.rolecall.config.yaml;

import io.rolecall.core.Text;
import io.rolecall.net.Failures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds a {@link Yaml} tree from the parser's events, within limits that it checks as it goes. The library's own composer limits
 * neither the depth nor what aliases expand to, and does not merge maps as Helm does.
 */
final class YamlReader {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_VALUES = 50_000;
    private static final int MAX_CHARACTERS = 2 * 1024 * 1024;

    /** An anchor's value, and its size: each alias counts in full, which is what stops an alias bomb. */
    private record Anchored(Yaml value, int values, int characters) {}

    private final Iterator<Event> events;
    private final Diagnostics diagnostics;
    private final boolean asHelm;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int values;
    private int characters;
    private boolean hasAlias;

    private YamlReader(Iterator<Event> events, boolean asHelm, Diagnostics diagnostics) {
        this.asHelm = asHelm;
        this.events = events;
        this.diagnostics = diagnostics;
    }

    /** The file's one document; empty if it has none. With {@code asHelm}, merges and tags follow Helm's rules. */
    static Optional<Yaml> read(String source, boolean asHelm, Diagnostics diagnostics) {
        // JSON may be indented with tabs and cannot have one inside a string.
        String text = source.stripLeading().startsWith("{") ? source.replace('\t', ' ') : source;
        try {
            LoadSettings settings =
                    LoadSettings.builder().setBufferSize(text.length() + 1).build();
            return new YamlReader(new Parse(settings).parseString(text).iterator(), asHelm, diagnostics).document();
        } catch (MarkedYamlEngineException e) {
            Position at = position(e.getProblemMark());
            int noBreak = text.indexOf('\u00a0');
            // The parser may notice one only on the next line.
            if (noBreak >= 0
                    && List.of(0, 1)
                            .contains(
                                    at.line() - TextFile.position(text, noBreak).line())) {
                throw diagnostics.fatal(
                        TextFile.position(text, noBreak),
                        "this is a no-break space, as text pasted from a page may have; use an ordinary space");
            }
            String line = text.lines().skip(at.line() - 1L).findFirst().orElse("");
            throw diagnostics.fatal(at, explain(e, line));
        } catch (ReaderException e) {
            Position at = TextFile.position(text, Math.max(0, text.indexOf(e.getCodePoint())));
            throw diagnostics.fatal(
                    at,
                    "YAML does not allow the character " + Text.quote(Character.toString(e.getCodePoint()))
                            + "; is this a text file?");
        } catch (YamlEngineException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw diagnostics.fatal(Position.START, "not valid YAML: " + Failures.describe(e));
        }
    }

    private static String explain(MarkedYamlEngineException failure, String line) {
        if (line.substring(0, line.length() - line.stripLeading().length()).contains("\t")) {
            return "this line is indented with a tab, which YAML does not allow; use spaces";
        }

        if (line.contains("${")) {
            return "not valid YAML, since braces start a map; a placeholder has round brackets, as in \"$(tags.node-role)\"";
        }
        String context =
                failure.getContext() == null || failure.getContext().isEmpty() ? "" : failure.getContext() + ", ";
        boolean atStar = failure.getContextMark()
                .filter(mark ->
                        mark.getPointer() < mark.getBuffer().length && mark.getBuffer()[mark.getPointer()] == '*')
                .isPresent();
        String hint = atStar ? "; put a glob that starts with * in quotes" : "";
        return "not valid YAML: " + context + Text.abbreviate(failure.getProblem(), 200) + hint;
    }

    private Optional<Yaml> document() {
        Yaml found = null;
        while (events.hasNext()) {
            if (events.next() instanceof NodeEvent event) {
                Yaml document = value(event, 0);
                if (!document.isNull()) {
                    if (found != null) {
                        throw diagnostics.fatalStructuralError(
                                document.at(), "a second YAML document starts here; the file may hold only one");
                    }
                    found = document;
                }
            }
        }
        return Optional.ofNullable(found);
    }

    private Yaml value(Event event, int depth) {
        Position at = position(event.getStartMark());
        if (depth > MAX_DEPTH) {
            throw diagnostics.fatal(at, "values are nested more than " + MAX_DEPTH + " deep");
        }
        if (event instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias().getValue());
            if (anchored == null) {
                throw diagnostics.fatal(
                        at,
                        "no anchor is named " + Text.quote(alias.getAlias().getValue())
                                + "; put a glob that starts with * in quotes");
            }
            hasAlias = true;
            count(at, anchored.values(), anchored.characters());
            return anchored.value();
        }
        int valuesBefore = values;
        int charactersBefore = characters;
        count(at, 1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0);
        Yaml value = switch (event) {
            case ScalarEvent scalar -> scalar(scalar, at);
            case MappingStartEvent _ -> mapping(at, depth);
            default -> sequence(at, depth);
        };
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(
                        anchor.getValue(), new Anchored(value, values - valuesBefore, characters - charactersBefore)));
        return value;
    }

    private Yaml scalar(ScalarEvent event, Position at) {
        Optional<String> tag = asHelm ? event.getTag() : Optional.empty();
        if (tag.filter(name -> !name.equals("tag:yaml.org,2002:str")).isPresent()) {
            diagnostics.error(at, "Helm would obey this YAML tag, and Rolecall cannot; remove it");
        }
        return new Yaml.Scalar(at, event.getValue(), !event.isPlain() || tag.isPresent());
    }

    private Yaml sequence(Position at, int depth) {
        List<Yaml> items = new ArrayList<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            items.add(value(event, depth + 1));
        }
        return new Yaml.Sequence(at, items);
    }

    private Yaml mapping(Position at, int depth) {
        Map<String, Yaml.Field> fields = new LinkedHashMap<>();
        for (Event event = events.next(); !(event instanceof CollectionEndEvent); event = events.next()) {
            Yaml key = value(event, depth + 1);
            Yaml value = value(events.next(), depth + 1);
            if (!(key instanceof Yaml.Scalar name)) {
                diagnostics.error(key.at(), "a key must be text, not " + key.describe());
                continue;
            }
            Yaml.Field first =
                    fields.putIfAbsent(name.text(), new Yaml.Field(key.at(), name.text(), value, name.quoted()));
            if (first != null) {
                diagnostics.structuralError(
                        key.at(),
                        "duplicate key " + Text.quote(name.text()) + ", first given on line "
                                + first.at().line() + "; keep one");
            }
        }
        // For Helm, a merge overrides the keys that stand before it. In the YAML standard, a map's own keys always win.
        Set<String> overridable = new HashSet<>();
        if (asHelm) {
            fields.keySet().stream().takeWhile(name -> !name.equals("<<")).forEach(overridable::add);
        }
        Yaml.Field merge = fields.remove("<<");
        if (merge != null) {
            for (Yaml merged : merge.value() instanceof Yaml.Sequence list ? list.items() : List.of(merge.value())) {
                if (merged instanceof Yaml.Mapping mapping) {
                    mapping.fields().forEach((name, field) -> {
                        if (overridable.remove(name) || !fields.containsKey(name)) {
                            fields.put(name, field);
                        }
                    });
                } else {
                    diagnostics.error(merge.at(), "<< merges maps, not " + merged.describe());
                }
            }
        }
        return new Yaml.Mapping(at, fields);
    }

    private void count(Position at, int moreValues, int moreCharacters) {
        values += moreValues;
        characters += moreCharacters;
        if (values > MAX_VALUES || characters > MAX_CHARACTERS) {
            throw diagnostics.fatalStructuralError(
                    at,
                    "the file is too large" + (hasAlias ? " once each alias is expanded" : "") + ": the limit is "
                            + MAX_VALUES + " values and 2 MiB of text");
        }
    }

    private static Position position(Optional<Mark> mark) {
        return mark.map(found -> new Position(found.getLine() + 1, found.getColumn() + 1))
                .orElse(Position.START);
    }
}
