package io.rolecall.command.doctor;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.rolecall.cli.output.JsonList;
import io.rolecall.cli.output.Printer;
import io.rolecall.cli.output.Style;
import io.rolecall.cli.output.Table;
import io.rolecall.core.Text;
import io.rolecall.json.Json;
import java.util.List;
import java.util.TreeMap;

/** The output of {@code doctor}. */
public record DoctorReport(List<Check> checks, Printer printer) {
    public void printText() {
        Table table = new Table("CHECK", "RESULT", "MESSAGE");
        for (Check check : checks) {
            Style style = switch (check.result()) {
                case PASS -> Style.GOOD;
                case WARN, SKIPPED -> Style.NOTICE;
                case FAIL -> Style.BAD;
            };
            table.add(style, check.name(), check.result().word(), check.message());
        }
        table.print(printer);
        printer.aside(Text.count(checks.size(), "check") + ": "
                + checks.stream().collect(groupingBy(Check::result, TreeMap::new, counting())).entrySet().stream()
                        .map(each -> each.getValue() + " " + each.getKey().word())
                        .collect(joining(", "))
                + ".");
    }

    public void printJson() {
        JsonList list = new JsonList(printer, "checks");
        checks.forEach(check -> list.add(Json.object()
                .put("name", check.name())
                .put("result", check.result().word())
                .put("message", check.message())));
        list.end(Json.object());
    }
}
