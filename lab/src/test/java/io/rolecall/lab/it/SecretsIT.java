package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.Ec2Instance;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A tag that looks like a secret is printed or stored only if a rule reads it. */
class SecretsIT extends FleetScene {
    private static final String READS_IT =
            "version: 1\nrules: [{name: keyed, when: {tags: {ApiKey: \"*\"}}, roles: keyed}]";

    /** The secret is the one thing that tells the two roles' machines apart. */
    @BeforeEach
    void launchMachines() {
        for (String role : List.of("web", "web", "web", "web", "db", "db", "db", "db")) {
            Ec2Instance instance = aws.launch(Map.of("ApiKey", "hidden-" + role.length(), "team", "shop"));
            member(instance.privateName, instance.providerId()).label(ROLE + role, "");
        }
    }

    @Test
    void initSelectsOnNoSecretAndWritesNone() {
        Path cases = Scratch.file("unused", "").resolveSibling("cases.yaml");

        Shell.Result result = operator().run("init", selector, "--cases", cases.toString());

        assertThat(result.out() + result.err() + (Files.exists(cases) ? Scratch.read(cases) : ""))
                .isNotBlank()
                .doesNotContain("hidden", "ApiKey");
    }

    @Test
    void factsNamesASecretTagButShowsItsValueOnlyForRulesThatReadIt() {
        aws.tags().put("ApiKey", "hidden-0");

        for (String format : List.of("text", "json")) {
            assertThat(List.of(
                            operator().run("facts", selector, "-o", format),
                            Launch.on(aws).run("facts", "-o", format)))
                    .allSatisfy(result ->
                            assertThat(result.check()).contains("ApiKey").doesNotContain("hidden"));
        }
        assertThat(Launch.on(aws).rules(READS_IT).run("facts").check()).contains("hidden-0");
    }

    @Test
    void aRuleThatReadsATagWhichTheSnapshotLeftOutIsUndecided() {
        String snapshot = "--facts="
                + Scratch.file(
                        "facts.json",
                        operator().run("facts", selector, "-o", "json").check());

        Shell.Result result = operator().rules(READS_IT).run("plan", selector, snapshot);

        assertThat(result.exit()).isOne();
        assertThat(result.out()).contains("the snapshot leaves out the tag ApiKey");
        operator().run("plan", selector, snapshot).check();
    }
}
