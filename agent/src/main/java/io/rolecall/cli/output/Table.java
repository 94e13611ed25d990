package io.rolecall.cli.output;

import io.rolecall.core.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns, as kubectl prints them. */
public final class Table {

    private record Row(List<String> cells, @Nullable Style style) {}

    private final List<Row> rows = new ArrayList<>();

    public Table(String... headings) {
        add(Style.HEADING, headings);
    }

    public void add(@Nullable Style style, String... cells) {
        rows.add(new Row(Arrays.stream(cells).map(Text::printable).toList(), style));
    }

    public void print(Printer printer) {
        int[] widths = new int[rows.getFirst().cells().size()];
        for (Row row : rows) {
            Arrays.setAll(
                    widths,
                    column -> Math.max(widths[column], row.cells().get(column).length()));
        }
        for (Row row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.cells().get(column);
                line.append(cell).repeat(' ', widths[column] - cell.length() + 3);
            }
            String text = line.toString().stripTrailing();
            printer.line(row.style() == null ? text : printer.paint(row.style(), text));
        }
    }
}
