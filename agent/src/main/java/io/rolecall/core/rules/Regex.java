package io.rolecall.core.rules;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A compiled regular expression. The core uses the JDK alone, so the reader of the rules file supplies the engine. */
public interface Regex {
    /** The text of each named group that took part, if the whole of the text matches. It takes linear time. */
    Optional<Map<String, String>> match(String text, boolean ignoreCase);

    Set<String> groupNames();
}
