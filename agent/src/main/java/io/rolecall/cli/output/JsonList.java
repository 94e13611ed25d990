package io.rolecall.cli.output;

import io.rolecall.json.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Prints a JSON object whose first member is a long list, an item to a line, without holding the items. */
public final class JsonList {
    private final Printer printer;
    private final String opening;
    private boolean empty = true;

    public JsonList(Printer printer, String member) {
        this.printer = printer;
        opening = "{\"" + member + "\": [";
    }

    public void add(JsonNode item) {
        printer.print((empty ? opening + "\n" : ",\n") + Json.ascii(item));
        empty = false;
    }

    /** Closes the list, and adds these members after it. */
    public void end(ObjectNode rest) {
        printer.print(empty ? opening + "]" : "\n]");
        rest.properties()
                .forEach(member -> printer.print(",\n\"" + member.getKey() + "\": " + Json.ascii(member.getValue())));
        printer.line("}");
    }
}
