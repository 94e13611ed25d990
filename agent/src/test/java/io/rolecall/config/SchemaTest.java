package io.rolecall.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.rolecall.Checkout;
import io.rolecall.cloud.providers.CloudProviders;
import io.rolecall.config.yaml.InvalidFileException;
import io.rolecall.core.facts.Machine;
import io.rolecall.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Keeps {@code config/rolecall.schema.json} in step with the reader. */
class SchemaTest {
    private final String text = Files.readString(Checkout.path("config/rolecall.schema.json"));
    private final Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(text);

    SchemaTest() throws IOException {}

    @Test
    void itHasExactlyTheFieldsThatTheReaderKnows() {
        JsonNode root = Json.parseObject(text).orElseThrow();
        assertFields(
                root,
                Map.of(
                        "",
                        SettingsReader.FIELDS,
                        "/properties/refresh",
                        SettingsReader.REFRESH_FIELDS,
                        "/properties/gate",
                        SettingsReader.GATE_FIELDS,
                        "/properties/permit",
                        SettingsReader.PERMIT_FIELDS,
                        "/$defs/pattern/anyOf/1",
                        PatternReader.FIELDS,
                        "/$defs/rule/properties/forEach",
                        RuleReader.FOR_EACH_FIELDS,
                        "/$defs/rule",
                        RuleReader.FIELDS,
                        "/$defs/conditions",
                        RuleReader.CONDITIONS,
                        "/$defs/conditions/properties/metadata",
                        Machine.FIELDS,
                        "/$defs/rule/properties/import/anyOf/1",
                        RuleReader.PREFIXES));
        assertFields(
                root,
                Map.of(
                        "/properties/safety",
                        SettingsReader.SAFETY_FIELDS,
                        "/properties/verify",
                        SettingsReader.VERIFY_FIELDS,
                        "/properties/verify/properties/instances",
                        SettingsReader.INSTANCE_FIELDS));
        assertThat(CloudProviders.all())
                .allSatisfy(provider -> assertThat(
                                root.at("/properties/" + provider.cloud().id() + "/properties")
                                        .propertyNames())
                        .containsExactlyInAnyOrderElementsOf(SettingsReader.fieldsOf(provider)));
    }

    @Test
    void itAcceptsEveryRulesFileInTheRepository() throws IOException {
        for (String directory : List.of("config", "agent/src/test/scenarios")) {
            try (Stream<Path> paths = Files.walk(Checkout.path(directory))) {
                List<Path> files = paths.filter(path -> path.endsWith("rules.yaml")
                                || (path.startsWith(Checkout.path("config"))
                                        && path.toString().endsWith(".yaml")
                                        && !isCases(path)))
                        .toList();
                assertThat(files)
                        .isNotEmpty()
                        .allSatisfy(file -> assertThat(schema.validate(Files.readString(file), InputFormat.YAML))
                                .as("%s", file)
                                .isEmpty());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{version: 2, rules: []}",
                "{version: 1}",
                "{version: 1, cloud: oci, rules: []}",
                "{version: 1, gce: {tags: [label]}, rules: []}",
                "{version: 1, gce: {tags: []}, rules: []}",
                "{version: 1, azure: {tags: auto}, rules: []}",
                "{version: 1, refresh: {api: soon}, rules: []}",
                "{version: 1, safety: never, rules: []}",
                "{version: 1, safety: {maxNodes: -1}, rules: []}",
                "{version: 1, safety: {maxNodes: 10%}, rules: []}",
                "{version: 1, safety: {wait: 5}, rules: []}",
                "{version: 1, permit: {effects: [Evict]}, rules: []}",
                "{version: 1, rules: [{name: a}]}",
                "{version: 1, rules: [{name: a, roles: a, onError: ignore}]}",
                "{version: 1, rules: [{name: a, roles: a, forEach: {}}]}",
                "{version: 1, rules: [{name: a, roles: a, when: {nodeName: {regexp: a}}}]}",
                "{version: 1, maps: {a: [b]}, rules: []}",
                "{version: 1, rules: [{roles: a}]}",
                "{version: 1, rules: [{name: a, import: {}}]}"
            })
    void itRefusesWhatTheReaderRefuses(String file) {
        assertThat(schema.validate(file, InputFormat.YAML)).isNotEmpty();
        assertThatThrownBy(() -> Checkout.rules(file)).isInstanceOf(InvalidFileException.class);
    }

    private static void assertFields(JsonNode schema, Map<String, List<String>> fieldsByPointer) {
        fieldsByPointer.forEach((pointer, fields) -> assertThat(
                        schema.at(pointer + "/properties").propertyNames())
                .as(pointer)
                .containsExactlyInAnyOrderElementsOf(fields));
    }

    private static boolean isCases(Path file) {
        return file.toString().endsWith(".cases.yaml");
    }

    @Test
    void theSchemaForCasesHasTheReadersFieldsAndAcceptsEveryRecipesCases() throws IOException {
        String casesText = Files.readString(Checkout.path("config/cases.schema.json"));
        Schema cases = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(casesText);
        JsonNode root = Json.parseObject(casesText).orElseThrow();

        assertFields(
                root,
                Map.of(
                        "",
                        CasesReader.FIELDS,
                        "/$defs/case",
                        CasesReader.CASE_FIELDS,
                        "/$defs/case/properties/node",
                        CasesReader.NODE_FIELDS,
                        "/$defs/case/properties/expect",
                        CasesReader.EXPECT_FIELDS));
        assertThat(root.at("/$defs/case/properties/metadata/propertyNames/enum")
                        .valueStream()
                        .map(JsonNode::asString))
                .containsExactlyElementsOf(Machine.FIELDS);
        assertThat(cases.validate("cases: [{name: a, expect: {}}]", InputFormat.YAML))
                .isNotEmpty();
        try (Stream<Path> paths = Files.walk(Checkout.path("config"))) {
            assertThat(paths.filter(SchemaTest::isCases))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(cases.validate(Files.readString(file), InputFormat.YAML))
                            .isEmpty());
        }
    }
}
