package io.rolecall.lab.bench;

import io.rolecall.core.Text;
import io.rolecall.lab.Project;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A version of Rolecall to measure, and its chart. */
record Program(String name, Path distribution, Path chart) {
    static final Program CHECKOUT =
            new Program("this checkout", Project.distribution(), Project.path("manifests/chart"));

    /** Each directory in {@code BASELINE}, which has a {@code rolecall/} and a {@code chart/}. */
    static List<Program> baselines() {
        return Text.pieces(System.getenv().getOrDefault("BASELINE", ""), File.pathSeparator).stream()
                .map(Path::of)
                .map(home ->
                        new Program(home.getFileName().toString(), home.resolve("rolecall"), home.resolve("chart")))
                .toList();
    }

    static List<Program> all() {
        return Stream.concat(Stream.of(CHECKOUT), baselines().stream()).toList();
    }
}
