package io.rolecall.lab.bench;

import io.rolecall.lab.Project;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.Access;
import io.rolecall.lab.cluster.Release;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A distribution to measure, installed with its own chart's defaults. */
record Build(String name, Path distribution, Release release) {
    /** This checkout's build, which is the given release, and each baseline. */
    static List<Build> all(Release release) {
        List<Build> builds = new ArrayList<>(List.of(new Build("", Project.distribution(), release)));
        for (Program program : Program.baselines()) {
            builds.add(new Build(
                    ", " + program.name(),
                    program.distribution(),
                    Release.fromChart(release.cluster(), "baseline-" + builds.size(), program.chart())));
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
