package io.rolecall.lab.bench;

import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import java.nio.file.Path;
import java.util.List;

/** The size of the image's OCI archive, whose layer is gzipped as a registry would store it. */
final class SizeBench {
    private SizeBench() {}

    static void run() {
        Path directory = Scratch.directory("images");
        Shell.Result build =
                Shell.run(List.of(Project.path("scripts/lib/local-images").toString(), directory.toString()));
        if (build.exit() != 0) {
            System.out.println(
                    "Not measured: the image could not be built, which takes root, buildah and busybox-static.\n"
                            + build.err());
            return;
        }
        Report.header("image, gzipped, MB", "the executable, MB");
        Report.row(
                directory.resolve("rolecall.tar").toFile().length() / 1e6,
                Project.distribution().resolve("bin/rolecall").toFile().length() / 1e6);
    }
}
