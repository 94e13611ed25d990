package io.rolecall.config;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.rolecall.core.Text;
import io.rolecall.core.rules.Regex;
import io.rolecall.core.rules.TextPattern;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A regex on RE2/J, which takes linear time whatever the text.  */
final class Re2Regex implements Regex {
    private final Pattern exact;
    private volatile @Nullable Pattern anyCase;

    private Re2Regex(Pattern exact) {
        this.exact = exact;
    }

    /** Empty if the source is not valid, in which case {@code errors} is told why. */
    static Optional<TextPattern> compile(String source, Consumer<String> errors) {
        try {
            return Optional.of(new Re2Regex(Pattern.compile(source)));
        } catch (PatternSyntaxException e) {
            errors.accept(e.getDescription() + " at " + Text.quote(e.getPattern()));
            return Optional.empty();
        }
    }

    @Override
    public Optional<Map<String, String>> match(String text, boolean ignoreCase) {
        Matcher matcher = (ignoreCase ? anyCase() : exact).matcher(text);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        Map<String, String> captures = new HashMap<>();
        groupNames().forEach(name -> captures.compute(name, (_, _) -> matcher.group(name)));
        return Optional.of(captures);
    }

    @Override
    public String pattern() {
        return exact.pattern();
    }

    private Pattern anyCase() {
        Pattern compiled = anyCase;
        if (compiled == null) {
            compiled = Pattern.compile(exact.pattern(), Pattern.CASE_INSENSITIVE);
            anyCase = compiled;
        }
        return compiled;
    }

    @Override
    public Set<String> groupNames() {
        return exact.namedGroups().keySet();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Re2Regex regex && exact.pattern().equals(regex.exact.pattern());
    }

    @Override
    public int hashCode() {
        return exact.pattern().hashCode();
    }
}
