package io.rolecall.logging;

import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.event.KeyValuePair;
import tools.jackson.databind.node.ObjectNode;

/** Lays out an event as exactly one line, whatever its message holds. */
final class LineLayout extends LayoutBase<ILoggingEvent> {
    volatile LogFormat format = LogFormat.TEXT;

    @Override
    public String doLayout(ILoggingEvent event) {
        String time = event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString();
        String trace =
                event.getThrowableProxy() == null ? "" : ": " + ThrowableProxyUtil.asString(event.getThrowableProxy());
        String message = Text.printable(event.getFormattedMessage() + trace);
        String node = event.getMDCPropertyMap().get(LogSetup.NODE);
        if (format == LogFormat.TEXT) {
            return time + " " + event.getLevel() + " " + (node == null ? "" : node + ": ") + message + "\n";
        }
        ObjectNode line = Json.object()
                .put("time", time)
                .put("level", event.getLevel().toString())
                .put("message", message);
        if (node != null) {
            line.put(LogSetup.NODE, node);
        }
        for (KeyValuePair field : requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of())) {
            line.put(field.key, String.valueOf(field.value));
        }
        return Json.ascii(line) + "\n";
    }
}
