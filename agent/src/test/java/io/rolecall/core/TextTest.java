package io.rolecall.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.Checkout;
import io.rolecall.cloud.CloudSettings;
import io.rolecall.cloud.aws.AwsProvider;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Tags;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.Syntax;
import io.rolecall.core.rules.Glob;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextTest {

    @Test
    void quotedTextCannotBreakALineOrDriveATerminal() {
        assertThat(Text.quote("a\"\n\u001b[2J\u202e日本")).isEqualTo("\"a\\\"\\n\\u001b[2J\\u202e日本\"");
    }

    @Test
    void slugsKeepApartWhatDiffersOnlyInALongTailOrAnotherScript() {
        assertThat(Stream.of("x".repeat(70) + "1", "x".repeat(70) + "2", "東京-a", "大阪-a", "東京", "大阪")
                        .map(Syntax::slug))
                .doesNotHaveDuplicates()
                .allMatch(Syntax::isValue);
        assertThat(Syntax.slug("GitLab worker (EU)!")).isEqualTo("GitLab-worker-EU");
    }

    @Test
    void rolesDoNotDependOnTheLocaleOrOnLookAlikes() {
        Locale original = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            assertThat(Roles.split("INGRESS+\u212Aube")).containsExactly("ingress", "\u212Aube");
            assertThat(AwsProvider.tagging(Checkout.rules("version: 1\naws: {tags: api}\nrules: []")
                                    .cloud())
                            .source())
                    .isEqualTo(CloudSettings.TagSource.API);
            assertThat(Tags.of(Cloud.AZURE, Map.of("ID", "x")).get("id")).contains("x");
        } finally {
            Locale.setDefault(original);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "g5.*, g5.xlarge, true",
        "g5.*, g5dn.xlarge, false",
        "*, '', true",
        "a?c, a😀c, true",
        "a*b*c, a/b/bc, true",
        "a*b, abc, false",
        "[ab], a, false",
        "worker, *, false"
    })
    void globsKnowOnlyStarAndQuestionMark(String glob, String text, boolean matches) {
        assertThat(new Glob(glob).matches(text)).isEqualTo(matches);
    }
}
