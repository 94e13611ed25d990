package io.rolecall.lab.bench;

import io.rolecall.lab.Project;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import java.util.List;

/** A distribution to measure, installed with its own chart's defaults. */
record Build(String name, Path distribution, Release release) {
    /** This checkout's build and, if {@code BASELINE} names a directory with {@code rolecall/} and {@code chart/}, that one. */
    static List<Build> all(Release release) {
        Build current = new Build("", Project.distribution(), release);
        String baseline = System.getenv().getOrDefault("BASELINE", "");
        if (baseline.isEmpty()) {
            return List.of(current);
        }
        Path home = Path.of(baseline);
        return List.of(
                current,
                new Build(
                        ", baseline",
                        home.resolve("rolecall"),
                        Release.fromChart(release.cluster(), "baseline", home.resolve("chart"))));
    }

    String title(TagPath path) {
        return path.title() + name;
    }

    /** The agent for this node, with the rule that makes a tag a role. */
    Launch launch(TagPath path, FakeCloud cloud, String node, Access access) {
        return Launch.on(cloud).from(distribution).inPod(node, access).rules(path.settings() + StartBench.ROLE_RULE);
    }
}
