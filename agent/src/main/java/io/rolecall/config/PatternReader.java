package io.rolecall.config;

import io.rolecall.config.yaml.Diagnostics;
import io.rolecall.config.yaml.Yaml;
import io.rolecall.core.Text;
import io.rolecall.core.rules.Glob;
import io.rolecall.core.rules.TextPattern;
import java.util.List;
import java.util.Optional;

/** Reads the globs and {@code {regex: ...}} entries of one rules file, within the limits on regexes. */
final class PatternReader {
    static final List<String> FIELDS = List.of("regex");

    /** Both limits are in characters, once counted repeats such as {@code a{100}} are written out. */
    private static final int MAX_REGEX_SIZE = 1000;

    private static final int MAX_SIZE_OF_ALL = 50_000;

    private final Diagnostics diagnostics;
    private double sizeOfAll;

    PatternReader(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    /** The patterns that a value is compared with. There must be one at least, and none may look like a placeholder. */
    List<TextPattern> condition(Section section, String field) {
        if (section.items(field).isEmpty()) {
            section.invalid(field, "give at least one glob: \"*\" for any value, or \"\" for an empty one");
        }
        for (Yaml item : section.items(field)) {
            if (item instanceof Yaml.Scalar glob
                    && (glob.text().contains("$(") || glob.text().contains("${"))) {
                diagnostics.error(
                        glob.at(),
                        Text.quote(glob.text())
                                + " is a glob, in which placeholders are not filled in; write the value itself");
            }
        }
        return list(section, field);
    }

    List<TextPattern> list(Section section, String field) {
        return section.items(field).stream()
                .flatMap(item -> one(section, item, field).stream())
                .toList();
    }

    /** One item of the field's list. It is empty if the item is wrong, which has then been reported. */
    Optional<TextPattern> one(Section section, Yaml item, String field) {
        return item instanceof Yaml.Mapping
                ? regex(item, field)
                : section.scalar(item, field).map(glob -> new Glob(glob.text()));
    }

    private Optional<TextPattern> regex(Yaml item, String field) {
        Section entry = new Section(item, "the pattern for " + Text.bare(field), diagnostics).allowing(FIELDS);
        if (entry.fields().isEmpty() || entry.find("regex").filter(Yaml::isNull).isPresent()) {
            entry.invalid("regex", "write the pattern as {regex: \"...\"}, or give a glob");
        }
        return entry.text("regex").flatMap(this::compile);
    }

    private Optional<TextPattern> compile(Yaml.Scalar source) {
        String text = source.text();
        double size = text.length() > MAX_REGEX_SIZE ? text.length() : Math.max(text.length(), RegexSize.of(text));
        if (size > MAX_REGEX_SIZE) {
            diagnostics.error(
                    source.at(),
                    "the regex " + Text.quote(text) + " is larger than the limit of " + MAX_REGEX_SIZE
                            + " characters, with its repeats written out; use + or * in place of a large count");
            return Optional.empty();
        }
        sizeOfAll += size;
        if (sizeOfAll > MAX_SIZE_OF_ALL) {
            throw diagnostics.fatal(
                    source.at(),
                    "the file's regexes together are larger than the limit of " + MAX_SIZE_OF_ALL
                            + " characters; use globs where they will do");
        }

        if (UnfoldableLetters.areIn(text)) {
            diagnostics.error(
                    source.at(),
                    "the regex " + Text.quote(text)
                            + " takes in the letters U+1C80 to U+1C88, which the regex engine cannot handle; use a class such as \\p{L}, or a narrower range");
            return Optional.empty();
        }
        return Re2Regex.compile(
                text,
                cause -> diagnostics.error(
                        source.at(),
                        "the regex " + Text.quote(text) + " is not valid: " + cause
                                + "; use RE2's syntax, which has no look-around or back-references"));
    }
}
