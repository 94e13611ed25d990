package io.rolecall.lab.bench;

import io.rolecall.lab.Unchecked;
import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.AuditLog;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import io.rolecall.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What an agent costs once its node is right, while it is probed and scraped more often than the chart has it. */
final class RestBench {
    private static final Duration SETTLE = Duration.ofMinutes(1);
    private static final Duration SCRAPE = Duration.ofSeconds(10);

    private static final class Subject {
        final String title;
        final String node;
        final RunningAgent agent;
        double rss;
        double anonymous;
        Duration cpuBefore = Duration.ZERO;

        Subject(String title, String node, RunningAgent agent) {
            this.title = title;
            this.node = node;
            this.agent = agent;
        }
    }

    private RestBench() {}

    static void run(Release release, Duration window) {
        List<Subject> subjects = new ArrayList<>();
        List<Build> builds = Build.all(release);
        for (TagPath path : TagPath.values()) {
            for (Build build : Build.ableToRead(builds, path)) {
                String node = new LabNode(release.cluster().admin(), "rest-" + subjects.size())
                        .register()
                        .name();
                Launch launch = build.launch(
                        path, path.start(StartBench.TAGS), node, build.release().agentOn(node));
                subjects.add(new Subject(build.title(path), node, launch.start().awaitReady()));
            }
        }
        scrape(subjects, Durations.min(SETTLE, window.dividedBy(3)));
        Instant start = Instant.now();
        for (Subject subject : subjects) {
            subject.cpuBefore = subject.agent.cpu();
            subject.rss = 0;
            subject.anonymous = 0;
        }
        scrape(subjects, window);
        double seconds = Duration.between(start, Instant.now()).toMillis() / 1e3;

        Report.header("tags from", "VmRSS, MiB", "RssAnon, MiB", "CPU, millicores", "writes", "requests an hour");
        for (Subject subject : subjects) {
            List<AuditLog.Request> requests = release.cluster().audit().of(subject.node).stream()
                    .filter(request -> request.at().isAfter(start))
                    .toList();
            Report.row(
                    subject.title,
                    subject.rss,
                    subject.anonymous,
                    subject.agent.cpu().minus(subject.cpuBefore).toMillis() / seconds,
                    requests.stream().filter(AuditLog.Request::isWrite).count(),
                    requests.size() * 3600 / seconds);
            subject.agent.close();
        }
    }

    /** Keeps the highest memory figures that it sees. */
    private static void scrape(List<Subject> subjects, Duration duration) {
        for (long round = 0; round < duration.dividedBy(SCRAPE); round++) {
            for (Subject subject : subjects) {
                Stream.of("/healthz", "/readyz", "/metrics").forEach(subject.agent::probe);
                subject.rss = Math.max(subject.rss, Report.mebibytes(subject.agent, "VmRSS"));
                subject.anonymous = Math.max(subject.anonymous, Report.mebibytes(subject.agent, "RssAnon"));
            }
            Unchecked.run(() -> Thread.sleep(SCRAPE));
        }
    }
}
