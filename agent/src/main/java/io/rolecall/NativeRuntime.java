package io.rolecall;

import io.rolecall.core.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.graalvm.nativeimage.RuntimeOptions;
import org.graalvm.nativeimage.VMRuntime;

/** Gives the native executable the options that a launcher would give to a JVM: a heap to suit the command, and then the user's own. */
final class NativeRuntime {
    private static final String VARIABLE = "ROLECALL_JAVA_OPTS";

    private static final Pattern PROPERTY = Pattern.compile("-D([^=]+)=?(.*)");
    private static final Pattern HEAP_SIZE = Pattern.compile("-X(m[xsn][0-9]+[kmgKMG]?)");
    private static final Pattern NAMED_OPTION = Pattern.compile("-XX:([+-]?)(\\w+)=?(.*)");

    private NativeRuntime() {}

    /** Returns a warning for each option that it ignores. It does nothing on a JVM, which has been given its options by now. */
    static List<String> configure(String command) {
        if (!"runtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode"))) {
            return List.of();
        }
        heapFor(command).forEach(NativeRuntime::apply);
        List<String> warnings = new ArrayList<>();
        for (String option : Text.pieces(System.getenv().getOrDefault(VARIABLE, ""), " \t\n")) {
            if (!apply(option)) {
                warnings.add("ignoring " + Text.quote(option) + " in " + VARIABLE
                        + ", which is not an option of the native executable");
            }
        }
        // The options are now fixed. This also lets the runtime act on signals.
        VMRuntime.initialize();
        return warnings;
    }

    /**
     * New objects go to the young generation ({@code -Xmn}), all of which a daemon soon has resident. The heap as a whole takes only what
     * it needs, up to a share of the container's memory limit or, with no limit, of the machine's memory.
     */
    private static List<String> heapFor(String command) {
        return switch (command) {
            case "run" -> List.of("-Xmn3m", "-Xmx64m");
            case "controller" -> List.of("-Xmn12m", "-XX:MaximumHeapSizePercent=75");
            default -> List.of("-Xmn32m");
        };
    }

    /** Returns false for an option that the executable does not have, or a value that does not suit the option. */
    private static boolean apply(String option) {
        Matcher property = PROPERTY.matcher(option);
        Matcher size = HEAP_SIZE.matcher(option);
        Matcher named = NAMED_OPTION.matcher(option);
        try {
            if (property.matches()) {
                System.setProperty(property.group(1), property.group(2));
            } else if (size.matches()) {
                // GraalVM reads the size from the name.
                RuntimeOptions.set(size.group(1), "");
            } else if (named.matches() && RuntimeOptions.getDescriptor(named.group(2)) != null) {
                Object value = named.group(1).isEmpty()
                        ? RuntimeOptions.getDescriptor(named.group(2)).convertValue(named.group(3))
                        : named.group(1).equals("+");
                RuntimeOptions.set(named.group(2), value);
            } else {
                return false;
            }
            return true;
        } catch (RuntimeException refused) {
            return false;
        }
    }
}
