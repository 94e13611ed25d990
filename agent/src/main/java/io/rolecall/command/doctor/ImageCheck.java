package io.rolecall.command.doctor;

import io.rolecall.cluster.PodImage;
import io.rolecall.cluster.PodVersions;
import io.rolecall.core.Text;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/** Whether the pods run the chart's version. The chart's policy is made for that version, and an earlier one may ignore a pause. */
final class ImageCheck {
    private ImageCheck() {}

    /** There is nothing to say unless the values name another version. */
    static List<Check.Finding> ofValues(JsonNode image, String chartVersion) {
        String tag = image.path("tag").asString("");
        return new PodImage(":" + tag, "")
                .versionInTag()
                .filter(version -> !version.equals(chartVersion)
                        && image.path("digest").asString("").isEmpty())
                .map(_ -> Check.warn("image.tag is " + tag + ", and this chart is for version " + chartVersion
                        + "; take image.tag out, unless that image holds " + chartVersion))
                .orElse(List.of());
    }

    static List<Check.Finding> ofPods(PodVersions versions) {
        Map<String, String> others = versions.othersByNode();
        if (!others.isEmpty()) {
            return Check.fail(
                    "the chart is " + versions.chartVersion() + ", but the pods on "
                            + Text.nodes(List.copyOf(others.keySet()))
                            + " run " + String.join(" or ", new TreeSet<>(others.values()))
                            + "; unless a rollout is under way, push the chart's version under a tag that has never been used, and set image.tag to it");
        }
        return versions.doubt()
                .map(Check::skip)
                .orElseGet(() -> versions.allMatchTheChart()
                        ? Check.pass("the pods run version " + versions.chartVersion() + ", which is the chart's")
                        : List.of());
    }
}
