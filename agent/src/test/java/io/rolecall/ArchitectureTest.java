package io.rolecall;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.rolecall.core.Text;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.rolecall");

    @Test
    void theCoreUsesTheJdkAloneAndDoesNoInputOrOutput() {
        classes()
                .that()
                .resideInAPackage("io.rolecall.core..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.rolecall.core..",
                        "java.lang..",
                        "java.util",
                        "java.util.function",
                        "java.util.regex",
                        "java.util.stream",
                        "java.time..",
                        "java.nio.charset",
                        "java.security",
                        "org.jspecify..")
                .check(SOURCE);
    }

    @Test
    void nothingReadsTheWallClockButThroughAnInstantSource() {
        noClasses()
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(SOURCE);
    }

    /** Each package, and the others that it may use besides the core's, {@code support} and {@code logging}. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            support           |
            logging           |
            yaml              |
            cloud             |
            cloud.aws         | cloud
            cloud.azure       | cloud
            cloud.gce         | cloud
            cloud.detect      | cloud cloud.aws cloud.azure cloud.gce
            config            | yaml cloud cloud.detect
            kube.connection   |
            kube.kubeconfig   | kube.connection yaml
            kube              | kube.connection kube.kubeconfig
            daemon            | kube cloud cloud.detect
            daemon.runtime    | daemon kube cloud
            daemon.reconcile  | daemon daemon.runtime kube
            daemon.agent      | daemon daemon.runtime daemon.reconcile kube cloud cloud.detect
            daemon.controller | daemon daemon.runtime daemon.reconcile kube cloud cloud.detect
            fleet             | kube
            status            | fleet kube
            preview.facts     | cloud cloud.detect
            preview           | preview.facts fleet kube cloud cloud.detect config yaml
            doctor            | preview preview.facts fleet kube cloud cloud.detect config yaml
            cli.output        |
            cli.report        | cli.output doctor preview preview.facts status fleet kube cloud
            cli               | cli.output cli.report doctor preview preview.facts status fleet daemon kube cloud cloud.detect config yaml
            """)
    void eachPackageUsesOnlyThoseBelowIt(String name, String below) {
        String[] allowed = Text.pieces(name + " core.. support logging " + requireNonNullElse(below, ""), " ").stream()
                .map(each -> "io.rolecall." + each)
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage("io.rolecall." + name)
                .should()
                .onlyDependOnClassesThat(resideOutsideOfPackage("io.rolecall..").or(resideInAnyPackage(allowed)))
                .check(SOURCE);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.rolecall.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void eachPackageSaysWhatItIsFor() throws IOException {
        try (Stream<Path> paths = Files.walk(Checkout.path("agent/src/main/java/io/rolecall"))) {
            assertThat(paths.filter(Files::isDirectory)).isNotEmpty().allSatisfy(directory -> {
                assertThat(directory.resolve("package-info.java"))
                        .content()
                        .startsWith("/**")
                        .contains("@NullMarked");
            });
        }
    }

    @Test
    void onlyTheCommandLinePrints() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.rolecall.cli..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(PrintWriter.class, PrintStream.class)
                .check(SOURCE);
    }

    @ParameterizedTest
    @CsvSource({
        "software.amazon.., io.rolecall.cloud.aws",
        "com.azure.., io.rolecall.cloud.azure",
        "com.google.auth.., io.rolecall.cloud.gce",
        "com.google.api.., io.rolecall.cloud.gce",
        "io.fabric8.., io.rolecall.kube..",
        "io.micronaut.., io.rolecall.daemon..",
        "io.micrometer.., io.rolecall.daemon.runtime",
        "picocli.., io.rolecall.cli",
        "com.google.re2j.., io.rolecall.config",
        "org.snakeyaml.., io.rolecall.yaml"
    })
    void eachLibraryStaysInItsPackage(String library, String home) {
        noClasses()
                .that()
                .resideOutsideOfPackage(home)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(SOURCE);
    }

    @Test
    void theReconcilerKnowsNeitherTheApiserverNorTheCloudNorHowManyNodesThereAre() {
        noClasses()
                .that()
                .resideInAPackage("io.rolecall.daemon.reconcile")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "io\\.rolecall\\.(cloud\\..*|kube\\.(ApiServer|Nodes|Events)|daemon\\.(Agent.*|Controller.*|runtime\\.(Watched.*|Health)))")
                .check(SOURCE);
    }

    @ParameterizedTest
    @CsvSource({"io.rolecall.cloud.aws", "io.rolecall.cloud.azure", "io.rolecall.cloud.gce"})
    void onlyTheListOfProvidersKnowsACloudsPackage(String cloud) {
        noClasses()
                .that()
                .resideOutsideOfPackage(cloud)
                .and()
                .doNotHaveSimpleName("CloudProviders")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(cloud)
                .check(SOURCE);
    }
}
