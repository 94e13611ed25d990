package io.rolecall.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
    @ParameterizedTest
    @CsvSource({
        "rolse, roles, true",
        "Node_Role, node-role, true",
        "envv, env, true",
        "enb, env, false",
        "instnaceTyp, instanceType, true",
        "xnstnaceTyp, instanceType, false",
        "team, time, false"
    })
    void aLongerWordMayHaveMoreSlips(String typed, String meant, boolean close) {
        assertThat(Spelling.closest(typed, List.of(meant)).isPresent()).isEqualTo(close);
    }

    @Test
    void theNearestWinsAndNamesLongerThanAnyTagsAreNotCompared() {
        assertThat(Spelling.closest("environment", List.of("enviroments", "enviroment")))
                .contains("enviroment");
        assertThat(Spelling.closest("a".repeat(512), List.of("a".repeat(511) + "b")))
                .isPresent();
        assertThat(Spelling.closest("a".repeat(4000), List.of("a".repeat(3999) + "b")))
                .isEmpty();
    }
}
