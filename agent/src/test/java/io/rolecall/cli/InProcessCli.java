package io.rolecall.cli;

import io.rolecall.Cli;
import io.rolecall.process.Environment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;

/** The base of the tests that run a command in the test's own process. */
abstract class InProcessCli {
    static final String RULES = """
            version: 1
            permit: {labels: [node-role.kubernetes.io/*, kubernetes.io/role, my_key]}
            rules:
              - {name: role, roles: [$(tags.node-role)], labels: {kubernetes.io/role: general, my_key: v}}
              - {name: gpu, when: {roles: gpu}, labels: {kubernetes.io/role: gpu}, taints: ["node-role.kubernetes.io/gpu=true:NoSchedule"]}
              - {name: team, roles: [$(tags.team)]}
            """;

    record Result(int exit, String out, String err) {}

    @TempDir
    Path directory;

    final Map<String, String> environment = new HashMap<>();
    boolean interactive;

    final Result run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Cli.execute(
                new Terminal(
                        Environment.of(environment),
                        new PrintWriter(out, true),
                        new PrintWriter(err, true),
                        interactive,
                        interactive,
                        Optional::empty),
                arguments);
        return new Result(exit, out.toString(), err.toString());
    }

    final String file(String content) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "file", ".yaml"), content)
                .toString();
    }
}
