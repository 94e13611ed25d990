package io.rolecall.lab.bench;

import io.rolecall.core.Text;
import io.rolecall.lab.Project;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.Release;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A distribution to measure, installed with its own chart's defaults. */
record Build(String name, Path distribution, Release release) {
    /** This checkout's build, and that in each directory of {@code BASELINE}, which has a {@code rolecall/} and a {@code chart/}. */
    static List<Build> all(Release release) {
        List<Build> builds = new ArrayList<>(List.of(new Build("", Project.distribution(), release)));
        for (String directory : Text.pieces(System.getenv().getOrDefault("BASELINE", ""), File.pathSeparator)) {
            Path home = Path.of(directory);
            builds.add(new Build(
                    ", " + home.getFileName(),
                    home.resolve("rolecall"),
                    Release.fromChart(release.cluster(), "baseline-" + builds.size(), home.resolve("chart"))));
        }
        return builds;
    }

    /** Those of these builds that know the path's cloud, which an older one may not. */
    static List<Build> ableToRead(List<Build> builds, TagPath path) {
        return builds.stream()
                .filter(build -> Launch.withoutCloud()
                                .from(build.distribution)
                                .rules(path.settings() + "cloud: "
                                        + path.cloud().id() + "\nrules: []\n")
                                .run("check")
                                .exit()
                        == 0)
                .toList();
    }

    /** The line of a rules file by which every change is made at once. An older build does that unasked, and refuses the line. */
    String withoutSafety() {
        String line = "safety: off\n";
        return Launch.withoutCloud()
                                .from(distribution)
                                .rules("version: 1\nrules: []\n" + line)
                                .run("check")
                                .exit()
                        == 0
                ? line
                : "";
    }

    String title(TagPath path) {
        return path.title() + name;
    }

    /** The agent for this node, with the rule that makes a tag a role. */
    Launch launch(TagPath path, FakeCloud cloud, String node, Access access) {
        return Launch.on(cloud).from(distribution).inPod(node, access).rules(path.settings() + StartBench.ROLE_RULE);
    }
}
