package io.rolecall.time;

import io.rolecall.core.Text;
import java.time.Duration;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Kubernetes users write them: {@code 90s}, {@code 1h30m}. */
public final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(?:(\\d{1,5})h)?(?:(\\d{1,6})m)?(?:(\\d{1,8})s)?(?:(\\d{1,9})ms)?");
    private static final long[] UNIT_MILLIS = {3_600_000, 60_000, 1_000, 1};

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher matcher = FORM.matcher(text);
        if (text.isEmpty() || !matcher.matches()) {
            return Optional.empty();
        }
        long millis = 0;
        for (int unit = 0; unit < UNIT_MILLIS.length; unit++) {
            String count = matcher.group(unit + 1);
            millis += count == null ? 0 : Long.parseLong(count) * UNIT_MILLIS[unit];
        }
        return Optional.of(Duration.ofMillis(millis));
    }

    /** The duration as users write it, such as {@code 1h30m}. */
    public static String format(Duration duration) {
        return Text.lowerAscii(duration.toString().substring("PT".length()));
    }

    public static Duration min(Duration a, Duration b) {
        return a.compareTo(b) <= 0 ? a : b;
    }

    public static Duration max(Duration a, Duration b) {
        return a.compareTo(b) >= 0 ? a : b;
    }

    /** The duration give or take a share of itself, the same on average. */
    public static Duration jitter(Duration duration, double share, RandomGenerator random) {
        return Duration.ofMillis((long) (duration.toMillis() * random.nextDouble(1 - share, 1 + share)));
    }
}
