package io.rolecall.logging;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import io.rolecall.json.Json;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.slf4j.event.KeyValuePair;

class LineLayoutTest {
    @Test
    void noFieldOfAJsonLineCanDriveATerminalOrEndTheLine() {
        String text = "a" + Character.toString(0x9b) + Character.toString(0x202e) + Character.toString(0x2028);
        LoggingEvent event = new LoggingEvent();
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.INFO);
        event.setMessage(text);
        event.setMDCPropertyMap(Map.of());
        event.addKeyValuePair(new KeyValuePair("cause", text));
        LineLayout layout = new LineLayout();
        layout.format = LogFormat.JSON;

        String line = layout.doLayout(event);

        assertThat(line).matches("[ -~]+\n");
        assertThat(Json.text(Json.parseObject(line).orElseThrow(), "cause")).isEqualTo(text);
    }
}
