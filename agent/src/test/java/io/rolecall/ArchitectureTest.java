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

    /** Each package, and the others that it may use besides the core's and those that any may. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            json              |
            net               |
            time              |
            process           |
            logging           |
            nativeimage       |
            cloud             |
            cloud.http        | cloud
            cloud.local       | cloud
            cloud.batch       | cloud
            cloud.aws         | cloud cloud.http
            cloud.azure       | cloud
            cloud.gce         | cloud
            cloud.providers   | cloud..
            config.yaml       |
            config            | config.yaml cloud cloud.providers
            kube.client       |
            kube.kubeconfig   | kube.client config.yaml
            kube.node         | kube.client
            kube.lease        | kube.client kube.node
            daemon.observe    | daemon kube.client kube.node cloud
            daemon.reconcile  | daemon daemon.observe kube.client kube.node
            daemon.watch      | daemon daemon.observe daemon.reconcile kube.client kube.node
            daemon.wiring     | daemon daemon.observe kube.client kube.node
            daemon.agent      | daemon daemon.observe daemon.reconcile daemon.watch kube.. cloud cloud.local cloud.providers
            daemon.controller | daemon daemon.observe daemon.reconcile daemon.watch kube.. cloud cloud.batch cloud.providers
            daemon            | kube.client cloud.providers
            cluster           | kube.client kube.node kube.lease
            cli.output        |
            cli               | cli.output cluster kube.. config cloud cloud.providers
            cli.facts         | cli cli.output config cluster kube.. cloud..
            cli.preview       | cli cli.output cli.facts config cluster kube.. cloud..
            cli.bulk          | cli cli.output cli.preview cluster kube..
            command.daemon    | cli config daemon kube.client cloud.providers
            command.check     | cli.. config.. cluster
            command.facts     | cli.. config cluster kube.. cloud..
            command.plan      | cli.. config.. cluster kube.. cloud..
            command.init      | cli.. config cluster kube.. cloud..
            command.test      | cli.. config
            command.status    | cli.. config cluster kube.. cloud..
            command.doctor    | cli.. config.. cluster kube.. cloud..
            command.approve   | cli.. config cluster kube..
            command.pause     | cli.. config cluster kube..
            command.cleanup   | cli.. config cluster kube..
            """)
    void eachPackageUsesOnlyThoseBelowIt(String name, String below) {
        String[] allowed =
                Text.pieces(name + " core.. json net time process logging " + requireNonNullElse(below, ""), " ")
                        .stream()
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
                .resideOutsideOfPackages("io.rolecall", "io.rolecall.cli..")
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
        "io.micronaut.., io.rolecall.daemon..",
        "io.micrometer.., io.rolecall.daemon.observe",
        "com.google.re2j.., io.rolecall.config",
        "org.snakeyaml.., io.rolecall.config.yaml"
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
                        "io\\.rolecall\\.(cloud\\..*|kube\\..*\\.(ApiServer|Nodes|Events)|daemon\\.(Mode.*|watch\\..*|observe\\.Health))")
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

    @Test
    void kubernetesModelsAndFlagsStayAtTheEdges() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "io.rolecall.kube..",
                        "io.rolecall.cluster",
                        "io.rolecall.command.doctor",
                        "io.rolecall.cli.preview",
                        "io.rolecall.nativeimage")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.fabric8..")
                .check(SOURCE);
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "io.rolecall", "io.rolecall.cli..", "io.rolecall.command..", "io.rolecall.nativeimage")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("picocli..")
                .check(SOURCE);
    }
}
