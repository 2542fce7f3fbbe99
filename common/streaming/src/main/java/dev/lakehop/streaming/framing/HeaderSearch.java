package dev.lakehop.streaming.framing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.codec.Words;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.ColumnNames;
import dev.lakehop.streaming.format.CsvCells;
import dev.lakehop.streaming.format.CsvHeader;
import dev.lakehop.streaming.format.LocalNumbers;
import dev.lakehop.streaming.format.Rules;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds a CSV file's header: the row, and the delimiter, that name the most declared columns. */
final class HeaderSearch {
  private static final int MOST_TITLE_ROWS = 100;
  private static final int SAMPLE_ROWS = 200;

  /** One row, split at one delimiter. */
  private record Candidate(Layout layout, int matches, int cells, @Nullable BadRecord unreadable) {}

  private final byte[] head;
  private final int start;
  private final boolean all;
  private final Rules rules;
  private final Charset charset;
  private final StructType columns;
  private final char newline;
  private @Nullable Candidate best;
  private int rows;

  HeaderSearch(byte[] head, int start, boolean all, Rules rules, boolean decoded) {
    this.head = head;
    this.start = start;
    this.all = all;
    this.rules = rules;
    charset = rules.charset(decoded);
    columns = rules.shape().columns();
    newline = firstLineEnd();
  }

  /** A header cell may hold a line feed in a file whose lines end in a carriage return. */
  private char firstLineEnd() {
    boolean inQuotes = false;
    for (int i = start; i < head.length - 1 && (inQuotes || head[i] != '\n'); i++) {
      inQuotes ^= head[i] == '"';
      if (head[i] == '\r' && !inQuotes) {
        // Windows turns the CR LF of a program that writes in text mode into CR CR LF.
        int next = head[i + 1] == '\r' && i + 2 < head.length ? i + 2 : i + 1;
        return head[next] == '\n' ? '\n' : '\r';
      }
    }
    return '\n';
  }

  Optional<Layout> layout() {
    String delimiters = rules.delimiter() == null ? ",;\t|" : rules.delimiter().toString();
    for (int i = 0; i < delimiters.length(); i++) {
      char delimiter = delimiters.charAt(i);
      if (i == 0 || Words.indexOf(head, start, head.length, delimiter) < head.length) {
        search(delimiter);
      }
    }
    boolean settled = all || rows > MOST_TITLE_ROWS;
    if (best == null) {
      if (settled && rows > 0) {
        throw new BadRecord(Reason.MALFORMED, "the file has no header that is valid CSV");
      }
      return Optional.empty();
    }
    CsvHeader header = requireNonNull(best.layout().header());
    ColumnNames names = new ColumnNames(columns, header.names());
    try {
      if (best.unreadable() != null) {
        throw new BadRecord(
            Reason.MALFORMED, "the file's header cannot be read: " + best.unreadable().message());
      }
      names.require();
    } catch (BadRecord wrong) {
      if (settled) {
        throw wrong;
      }
      return Optional.empty();
    }
    Character mark = rules.decimalMark() == null ? decimalMark(best.layout(), header, names) : null;
    return Optional.of(
        at(
            best.layout().start(),
            new CsvHeader(
                header.names(),
                header.delimiter(),
                header.padded(),
                mark,
                trailing(best.layout(), header))));
  }

  private Layout at(int offset, CsvHeader header) {
    return new Layout(Layout.Style.CSV, newline, offset, header);
  }

  private void search(char delimiter) {
    boolean spaces = delimiter != ' ';
    Framer records =
        at(start, new CsvHeader(List.of(), delimiter, spaces, null, false)).framer(head, all);
    CsvCells cells = new CsvCells(delimiter, spaces);
    Candidate above = null;
    for (int row = 0; row <= MOST_TITLE_ROWS; ) {
      Framer.Step step = records.next();
      if (step == Framer.Step.END || step == Framer.Step.UNFINISHED) {
        return;
      }
      boolean split = step == Framer.Step.RECORD && split(records, cells);
      if (split && cells.blankFrom(0)) {
        continue;
      }
      row++;
      rows = Math.max(rows, row);
      if (split) {
        Candidate candidate = candidate(records, cells, delimiter);
        if (best == null || beats(candidate, best)) {
          best = candidate;
        }
        if (!columns.isEmpty() && candidate.matches() == columns.size()) {
          return;
        }
        // With no columns to look for, a header is the first row of names that the next row fits.
        if (columns.isEmpty()
            && above != null
            && above.cells() > 1
            && width(above) == cells.count()) {
          Candidate fitted = new Candidate(above.layout(), 1, above.cells(), above.unreadable());
          best = beats(fitted, best) ? fitted : best;
          return;
        }
        above = candidate;
      }
    }
  }

  private boolean beats(Candidate one, Candidate other) {
    if (one.matches() != other.matches()) {
      return one.matches() > other.matches();
    }
    int order = Integer.compare(one.layout().start(), other.layout().start());
    return order == 0 ? one.cells() > other.cells() : order < 0 && columns.isEmpty();
  }

  private static int width(Candidate row) {
    return requireNonNull(row.layout().header()).names().size();
  }

  private Candidate candidate(Framer record, CsvCells cells, char delimiter) {
    List<String> names;
    BadRecord unreadable = null;
    try {
      names = cells.texts(charset);
    } catch (BadRecord e) {
      names = cells.texts(ISO_8859_1);
      unreadable = e;
    }
    String line =
        new String(record.bytes(), record.from(), record.to() - record.from(), ISO_8859_1);
    int spaced = StringUtils.countMatches(line, delimiter + " ");
    boolean padded = delimiter != ' ' && spaced > 0 && spaced >= names.size() - 1;
    return new Candidate(
        at((int) record.in.offset(), new CsvHeader(names, delimiter, padded, null, false)),
        new ColumnNames(columns, names).matches(),
        (int) names.stream().filter(name -> !name.isBlank()).count(),
        unreadable);
  }

  /** The decimal mark on which the first rows' numbers agree, or null. */
  private @Nullable Character decimalMark(Layout layout, CsvHeader header, ColumnNames names) {
    int[] numeric =
        IntStream.range(0, header.names().size())
            .filter(i -> names.ordinalAt(i) >= 0)
            .filter(i -> Kind.of(columns.apply(names.ordinalAt(i)).dataType()).isNumber())
            .toArray();
    Framer records = layout.framer(head, all);
    CsvCells cells = new CsvCells(header.delimiter(), header.padded());
    Set<Character> marks = new HashSet<>();
    for (int row = 0; row < SAMPLE_ROWS && records.next() == Framer.Step.RECORD; row++) {
      if (split(records, cells) && cells.count() >= header.names().size()) {
        List<String> texts = cells.texts(ISO_8859_1);
        for (int cell : numeric) {
          LocalNumbers.markOf(texts.get(cell).strip()).ifPresent(marks::add);
        }
      }
    }
    return marks.size() == 1 ? marks.iterator().next() : null;
  }

  /** Whether at least half of the first rows end in empty cells that the header lacks. */
  private boolean trailing(Layout layout, CsvHeader header) {
    Framer records = layout.framer(head, all);
    CsvCells cells = new CsvCells(header.delimiter(), header.padded());
    int width = header.names().size();
    int lead = 0;
    for (int row = 0; row < SAMPLE_ROWS && records.next() == Framer.Step.RECORD; row++) {
      if (split(records, cells) && !cells.blankFrom(0) && cells.blankFrom(width)) {
        lead += cells.count() > width ? 1 : -1;
      }
    }
    return lead >= 0;
  }

  private static boolean split(Framer record, CsvCells cells) {
    try {
      cells.read(record.bytes(), record.from(), record.to());
      return true;
    } catch (BadRecord notCsv) {
      return false;
    }
  }
}
