package io.rolecall;

import io.rolecall.cli.Terminal;
import io.rolecall.nativeimage.NativeRuntime;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Starts the command line. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        List<String> warnings = NativeRuntime.configure(arguments.length > 0 ? arguments[0] : "");
        // The JDK would otherwise not send a proxy's password when it opens a tunnel.
        System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
        // A request that goes to a host's second address still has to name the host. See AddressFailover.
        System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
        // No flag is a date or a database, and picocli would look up a converter for each by reflection.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time).*");
        System.setProperty("picocli.disable.closures", "true");
        // If a thread died, the agent would look healthy and do nothing. So the process ends,
        // and the kubelet restarts it.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            try {
                LoggerFactory.getLogger(Main.class).error("thread {} died", thread.getName(), failure);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        Terminal terminal = Terminal.system();
        warnings.forEach(terminal.newPrinter()::say);
        // Standard output is for a command's results. The runtime's own warnings would otherwise go there too.
        System.setOut(System.err);
        System.exit(Cli.execute(terminal, arguments));
    }
}
