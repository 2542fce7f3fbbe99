package dev.lakehop.cli.output;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.lakehop.streaming.host.Terminal;
import java.io.PrintStream;
import java.util.List;
import java.util.regex.Pattern;

/** RFC 4180. A null is an empty cell, and text that a spreadsheet would run begins with a quote. */
final class CsvListing implements Listing {
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]|[\t\r]");
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("\",;\t\r\n").precomputed();

  private final PrintStream out;

  CsvListing(List<String> columns, PrintStream out) {
    this.out = out;
    add(columns.stream().map(Cell::of).toList());
  }

  @Override
  public void add(List<Cell> row) {
    out.println(row.stream().map(CsvListing::spell).collect(joining(",")));
  }

  private static String spell(Cell cell) {
    if (cell.text() == null) {
      return "";
    }
    String text = Terminal.harmlessLines(cell.text());
    String inert = !cell.literal() && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    return inert.isEmpty() || NEEDS_QUOTES.matchesAnyOf(inert)
        ? '"' + inert.replace("\"", "\"\"") + '"'
        : inert;
  }
}
