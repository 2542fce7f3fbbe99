package dev.lakehop.cli.output;

import dev.lakehop.streaming.host.Terminal;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Columns for a person to read. The first rows set their widths, and nothing is cut. */
final class TableListing implements Listing {
  private static final int ROWS_HELD = 1000;
  private static final int WIDEST = 100;
  private static final Pattern NUMBER = Pattern.compile("-?\\d");

  private final PrintStream out;
  private final List<List<Cell>> held = new ArrayList<>();
  private final int[] widths;
  private final boolean[] numeric;

  TableListing(List<String> columns, PrintStream out) {
    this.out = out;
    widths = new int[columns.size()];
    numeric = new boolean[columns.size()];
    add(columns.stream().map(Cell::of).toList());
  }

  @Override
  public void add(List<Cell> row) {
    for (int i = 0; i < widths.length; i++) {
      String text = shown(row.get(i));
      widths[i] = Math.max(widths[i], Math.min(WIDEST, text.length()));
      numeric[i] |= row.get(i).literal() && NUMBER.matcher(text).lookingAt();
    }
    held.add(row);
    if (held.size() == ROWS_HELD) {
      finish();
    }
  }

  @Override
  public void finish() {
    for (List<Cell> row : held) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < widths.length; i++) {
        String text = shown(row.get(i));
        String padding = " ".repeat(Math.max(0, widths[i] - text.length()));
        line.add(numeric[i] ? padding + text : text + padding);
      }
      out.println(line.toString().stripTrailing());
    }
    held.clear();
  }

  private static String shown(Cell cell) {
    return cell.text() == null ? "NULL" : Terminal.harmless(cell.text());
  }
}
