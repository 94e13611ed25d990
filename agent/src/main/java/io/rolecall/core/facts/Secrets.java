package io.rolecall.core.facts;

import static java.util.stream.Collectors.toCollection;

import io.rolecall.core.Text;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells the tags that look like secrets, which no command prints or stores unless a rule reads them. It goes by the usual names and
 * the usual forms, so it cannot know every secret. A harmless tag that it mistakes for one is only left out of what is shown.
 */
public final class Secrets {
    /** Matched against the name in lower case, with a dash between its words. */
    private static final Pattern NAME = Pattern.compile(String.join(
            "|",
            "secret|passw(or)?d|pass-?phrase|credential|connection-?string|webhook",
            "(api|access|private|licen[cs]e|auth|signing|encryption|shared|master|account|client|app|join|ssh)-?key",
            "(token|\\b(pass|pwd?|psk|pat|sas|auth|authorization|bearer|creds?|dsn|jwt|key))s?\\b"));

    private static final Pattern VALUE = Pattern.compile(String.join(
            "|",
            // A key in PEM, a JSON web token, and a URL or a connection string with a password or a signature.
            "-----BEGIN |\\beyJ[\\w-]{8,}\\.[\\w-]{8}|://[^/\\s:@]*:[^/\\s@]+@",
            "(?i:\\b(password|pwd|secret|token|sig|\\w{0,20}key)=\\S)",
            // The keys and tokens of well-known services, and those that join a cluster.
            "\\b(A[KS]IA[A-Z0-9]{16}|AIza[\\w-]{35}|gh[pousr]_\\w{20}|github_pat_|glpat-|xox[a-z]-|[sr]k[_-](live|test)[_-]|hvs\\.\\w{20})",
            "hooks\\.slack\\.com/|^K10\\p{XDigit}{64}::|^(?=.*[0-9])[a-z0-9]{6}\\.[a-z0-9]{16}$"));

    /** Names and ids are seldom this long with no dash or dot, in both cases and with digits. Random text in base 64 is. */
    private static final Pattern RANDOM_TEXT =
            Pattern.compile("(?=.*[a-z])(?=.*[A-Z])(?=(?:.*?[0-9]){2})[A-Za-z0-9][A-Za-z0-9+/]{23,}={0,2}");

    /** A secret shows in its first part, and the patterns must not be run over a whole start-up script. */
    private static final int LENGTH_EXAMINED = 1024;

    private static final Pattern BETWEEN_WORDS = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]+");

    private Secrets() {}

    public static boolean looksSecret(String name, String value) {
        String start = value.substring(0, Math.min(value.length(), LENGTH_EXAMINED));
        // A tag such as kubernetes.io/cluster/auth=owned has a suspect name, but a value that is no secret.
        boolean isPlainWord = value.matches("(?i)|true|false|yes|no|owned|shared|[01]");
        return (!isPlainWord
                        && NAME.matcher(Text.lowerAscii(
                                        BETWEEN_WORDS.matcher(name).replaceAll("-")))
                                .find())
                || VALUE.matcher(start).find()
                || RANDOM_TEXT.matcher(start).matches();
    }

    /** The names of the machine's and its group's tags that look like secrets, and that no rule reads. */
    public static Set<String> among(Facts facts, Predicate<String> isRead) {
        return Stream.of(facts.tags(), facts.groupTags())
                .flatMap(tags -> tags.known().stream())
                .flatMap(tags -> tags.byName().entrySet().stream())
                .filter(tag -> looksSecret(tag.getKey(), tag.getValue()) && !isRead.test(tag.getKey()))
                .map(Map.Entry::getKey)
                .collect(toCollection(TreeSet::new));
    }
}
