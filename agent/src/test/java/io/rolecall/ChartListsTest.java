package io.rolecall;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.core.node.Effect;
import io.rolecall.core.node.KeyKind;
import io.rolecall.core.node.Roles;
import io.rolecall.core.node.UnsupportedNodeKind;
import io.rolecall.core.rules.Gate;
import io.rolecall.core.rules.Permit;
import io.rolecall.core.rules.TextPattern;
import io.rolecall.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Writes the lists that the chart shares with the code. Pass {@code -Drolecall.updateDocs=true} after changing one. */
class ChartListsTest {
    @Test
    void theChartHasTheListsOfTheCode() throws IOException {
        Path file = Checkout.path("manifests/chart/built-in.json");
        String expected = Json.pretty(lists()) + "\n";
        if (Boolean.getBoolean("rolecall.updateDocs")) {
            Files.writeString(file, expected);
        }

        assertThat(file)
                .content()
                .as("run scripts/test -Drolecall.updateDocs=true")
                .isEqualTo(expected);
    }

    private static ObjectNode lists() {
        ObjectNode lists = Json.object().put("about", "Generated from the code by ChartListsTest.");
        Roles.CONTROL_PLANE.forEach(lists.putArray("controlPlaneRoles")::add);
        ObjectNode bounds = lists.putObject("defaultBounds").put("gate", Gate.DEFAULT.taint());
        for (KeyKind kind : KeyKind.values()) {
            Permit.DEFAULT.listFor(kind).stream()
                    .map(TextPattern::pattern)
                    .forEach(bounds.putArray(kind.plural())::add);
        }
        Permit.DEFAULT.effects().stream().sorted().map(Effect::id).forEach(bounds.putArray("effects")::add);
        Permit.DEFAULT.controlPlaneNodes().stream()
                .map(TextPattern::pattern)
                .forEach(bounds.putArray("controlPlaneNodes")::add);
        // The controller serves Windows nodes, and the agent is kept off them by a nodeSelector.
        for (UnsupportedNodeKind kind : EnumSet.complementOf(EnumSet.of(UnsupportedNodeKind.WINDOWS))) {
            lists.withArrayProperty(kind.isRealMachine() ? "cloudMachines" : "realMachines")
                    .addObject()
                    .put("key", kind.label().getKey())
                    .put("operator", "NotIn")
                    .putArray("values")
                    .add(kind.label().getValue());
        }
        return lists;
    }
}
