package io.rolecall.nativeimage;

import io.rolecall.core.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.graalvm.nativeimage.RuntimeOptions;
import org.graalvm.nativeimage.VMRuntime;

/**
 * Gives the native executable the options that a launcher would give to a JVM: a heap to suit the command, and then the user's own.
 * It takes only a few of those, since GraalVM accepts others that then stop the program from starting.
 */
public final class NativeRuntime {
    private static final String VARIABLE = "ROLECALL_JAVA_OPTS";
    private static final int HEAP_PERCENT_OF_MEMORY = 75;

    private static final Pattern PROPERTY = Pattern.compile("-D([^=]+)=?(.*)");
    private static final Pattern HEAP_SIZE = Pattern.compile("-X(mx|mn)([1-9][0-9]{0,4})([mMgG])");

    /** New objects go to the young generation, all of which a daemon soon has resident. */
    private int youngMebibytes;

    /** The heap takes only what it needs, up to this. Zero stands for a share of the container's memory limit, or else the machine's. */
    private int mostMebibytes;

    private NativeRuntime(int youngMebibytes, int mostMebibytes) {
        this.youngMebibytes = youngMebibytes;
        this.mostMebibytes = mostMebibytes;
    }

    /** Returns a warning for each option that it ignores. It does nothing on a JVM, which has been given its options by now. */
    public static List<String> configure(String command) {
        if (!"runtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode"))) {
            return List.of();
        }
        NativeRuntime runtime = switch (command) {
            case "run" -> new NativeRuntime(3, 64);
            case "controller" -> new NativeRuntime(12, 0);
            default -> new NativeRuntime(32, 0);
        };
        List<String> warnings = new ArrayList<>();
        for (String option : Text.pieces(System.getenv().getOrDefault(VARIABLE, ""), " \t\n")) {
            if (!runtime.take(option)) {
                warnings.add("ignoring " + Text.quote(option) + " in " + VARIABLE
                        + "; the native executable takes only -D, -XX:+PrintGC, and -Xmx and -Xmn in m or g");
            }
        }
        runtime.start();
        return warnings;
    }

    private boolean take(String option) {
        Matcher property = PROPERTY.matcher(option);
        Matcher size = HEAP_SIZE.matcher(option);
        if (property.matches()) {
            System.setProperty(property.group(1), property.group(2));
        } else if (size.matches()) {
            int mebibytes = Integer.parseInt(size.group(2)) * (size.group(3).equalsIgnoreCase("g") ? 1024 : 1);
            if (size.group(1).equals("mx")) {
                mostMebibytes = mebibytes;
            } else {
                youngMebibytes = mebibytes;
            }
        } else if (option.equals("-XX:+PrintGC")) {
            RuntimeOptions.set("PrintGC", true);
        } else {
            return false;
        }
        return true;
    }

    private void start() {
        RuntimeOptions.set("MaximumHeapSizePercent", HEAP_PERCENT_OF_MEMORY);
        long most = mostMebibytes > 0
                ? mostMebibytes * 1024L * 1024
                : Runtime.getRuntime().maxMemory();
        // GraalVM reads a size from the option's name. With no fixed maximum, it would work one out for every new
        // array.
        RuntimeOptions.set("mx" + most, "");
        RuntimeOptions.set("mn" + Math.min(youngMebibytes * 1024L * 1024, most / 4), "");
        // The options are now fixed. This also lets the runtime act on signals.
        VMRuntime.initialize();
    }
}
