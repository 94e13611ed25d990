package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import io.rolecall.lab.Ports;
import io.rolecall.lab.Project;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.Shell;
import io.rolecall.lab.agent.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What {@code scripts/release} makes, used as someone who downloads it would. */
@NativeOnly
class ReleaseIT extends FleetScene {
    private static final Path FILES = Scratch.directory("release");
    private static final Path HOME = Scratch.directory("my tools ").resolve("rolecall");

    @BeforeAll
    static void releaseAndUnpack() throws IOException {
        if (hasOfficialGraalVm()) {
            release("archive").check();
        } else {
            // This is the step that follows the checks of scripts/release, which refuses the stand-in's executable.
            Shell.output(Project.path("scripts/lib/try-executable").toString());
            Shell.output(
                    Project.path("scripts/lib/archive").toString(),
                    FILES.resolve("rolecall-" + version() + "-test").toString());
        }
        release("chart", "registry.example.com/team").check();
        release("checksums").check();
        Shell.output(
                "tar",
                "-xzf",
                file(".tar.gz").toString(),
                "-C",
                HOME.getParent().toString());
    }

    private static boolean hasOfficialGraalVm() {
        String library = Project.path("scripts/lib/java.sh").toString();
        return Shell.run(List.of("bash", "-c", "source \"$0\" && installed_native_image", library))
                        .exit()
                == 0;
    }

    private static Shell.Result release(String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(
                Shell.concat(List.of(Project.path("scripts/release").toString()), arguments));
        builder.environment().putAll(Map.of("SKIP_BUILD", "1", "RELEASE_DIR", FILES.toString()));
        return Shell.run(builder);
    }

    private static Path file(String ending) throws IOException {
        try (Stream<Path> files = Files.list(FILES)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void theArchiveRunsAPreviewFromAPathWithASpace() {
        machine("gpu");

        assertThat(operator()
                        .from(HOME)
                        .rules(GPU_RULES)
                        .run("plan", "--all", selector)
                        .check())
                .contains("+ taint " + GPU_TAINT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itIsAPluginOfKubectlFromItsOwnDirectoryOrThroughALink(boolean linked) throws IOException {
        machine("gpu");
        Path directory = linked ? Scratch.directory("bin") : HOME.resolve("bin");
        if (linked) {
            Files.createSymbolicLink(directory.resolve("kubectl-rolecall"), HOME.resolve("bin/rolecall"));
        }
        ProcessBuilder command = operator()
                .env("PATH", directory + ":/usr/bin:/bin")
                .command("rolecall", "plan", selector, "--exit-code");
        command.command().set(0, Project.tool("kubectl"));

        Shell.Result result = Shell.run(command);

        assertThat(result.out()).contains("+ label " + ROLE + "gpu=");
        assertThat(result.exit()).isEqualTo(4);
    }

    @Test
    void theChecksumsCoverEveryFileAndTheChartNamesTheReleasesImage() throws IOException {
        assertThat(Shell.run(new ProcessBuilder("sha256sum", "--check", "SHA256SUMS").directory(FILES.toFile()))
                        .check())
                .contains(".tar.gz: OK", ".tgz: OK", ".cdx.json: OK");
        assertThat(Shell.output(Project.tool("helm"), "template", file(".tgz").toString()))
                .contains("image: \"registry.example.com/team/rolecall:" + version() + "\"");
    }

    private static String version() {
        return Launch.withoutCloud().run("--version").check().strip().replaceFirst(".* ", "");
    }

    @Test
    void aTagMustBeTheVersionAndNothingIsPushedWithoutBothImages() {
        release("check", "v" + version()).check();

        assertThat(release("check", "v0.0.1").err()).contains("tag the release as v" + version());
        assertThat(release("push", "127.0.0.1:" + Ports.free()).err()).contains("amd64.tar is missing");
    }

    @Test
    void theArchiveHoldsOneExecutable() throws IOException {
        try (Stream<Path> files = Files.walk(HOME)) {
            assertThat(files.filter(
                            file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.isExecutable(file)))
                    .containsExactly(HOME.resolve("bin/rolecall"));
        }
    }

    @Test
    void anExecutableOfTheStandInBuilderIsNotReleased() throws IOException {
        assumeFalse(hasOfficialGraalVm(), "GraalVM is installed");

        Shell.Result result = release("archive");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("was built with the stand-in for GraalVM");
        try (Stream<Path> files = Files.list(FILES)) {
            assertThat(files).noneMatch(file -> file.toString().contains("linux"));
        }
    }

    @Test
    void everyBuildNamesTheSameVersionOfGraalVm() {
        String version = Scratch.read(Project.path("pom.xml")).replaceFirst("(?s).*<graalvm.version>(.*?)<.*", "$1");

        assertThat(Scratch.read(Project.path("Dockerfile"))).contains("graalvm-community:" + version + "\n");
        assertThat(Scratch.read(Project.path(".github/workflows/release.yaml")).lines())
                .filteredOn(line -> line.contains("java-version"))
                .hasSize(2)
                .allMatch(line -> line.contains("graalvm-community, java-version: \"" + version + "\""));
    }

    @Test
    void theSbomAndTheNoticesListExactlyTheLibrariesThatTheExecutableIsBuiltFrom() {
        List<String> jars = Text.pieces(Scratch.read(Project.path("agent/target/classpath.txt")), ":").stream()
                .map(jar -> Path.of(jar).getFileName().toString())
                .toList();
        String notices = Scratch.read(HOME.resolve("THIRD-PARTY-NOTICES.txt"));

        assertThat(libraries())
                .map(library -> Json.text(library, "name") + "-" + Json.text(library, "version") + ".jar")
                .containsExactlyInAnyOrderElementsOf(jars);
        assertThat(libraries())
                .map(library -> Json.text(library, "group") + ":" + Json.text(library, "name") + ":"
                        + Json.text(library, "version"))
                .allSatisfy(coordinates -> assertThat(notices).contains("\n" + coordinates + "  ("));
        assertThat(notices).contains("Apache License", "Eclipse Public License");
        assertThat(HOME.resolve("notices")).isDirectoryRecursivelyContaining("glob:**/sdk-core-*/META-INF/NOTICE.txt");
        assertThat(HOME.resolve("notices/jdk/java.base/ASSEMBLY_EXCEPTION")).isNotEmptyFile();
    }

    @Test
    void aScannerReadsTheSbom() {
        // It would otherwise ask its makers for a newer version.
        ProcessBuilder syft = new ProcessBuilder(
                Project.tool("syft"), "convert", HOME.resolve("sbom.cdx.json").toString(), "--quiet", "--output=purls");
        syft.environment().put("SYFT_CHECK_FOR_APP_UPDATE", "false");

        assertThat(Shell.run(syft).check().lines())
                .hasSizeGreaterThan(20)
                .containsAll(libraries().stream()
                        .map(library -> Json.text(library, "purl"))
                        .toList());
    }

    @Test
    void theImagesCLibrariesAreOnRecordWithTheirCopyrights() {
        assumeTrue(Files.exists(Path.of("/usr/bin/dpkg-query")), "the image is built on Debian or Ubuntu");
        Path root = Scratch.directory("rootfs");

        Shell.output(Project.path("scripts/lib/rootfs").toString(), root.toString(), "scratch");

        assertThat(Stream.of(
                        "var/lib/dpkg/status.d/libc6",
                        "var/lib/dpkg/status.d/zlib1g",
                        "usr/share/doc/libc6/copyright",
                        "opt/rolecall/sbom.cdx.json",
                        "opt/rolecall/THIRD-PARTY-NOTICES.txt"))
                .allSatisfy(file -> assertThat(root.resolve(file)).isNotEmptyFile());
    }

    private static List<JsonNode> libraries() {
        return Json.parseObject(Scratch.read(HOME.resolve("sbom.cdx.json")))
                .orElseThrow()
                .path("components")
                .valueStream()
                .filter(component -> Json.text(component, "type").equals("library"))
                .toList();
    }
}
