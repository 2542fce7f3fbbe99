package dev.lakehop.streaming.format;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads each row of a CSV file by the last header above it. Files joined end to end have several.
 */
final class JoinedCsv implements RecordReader {
  /** What a row that has a column's name in it turns out to be. */
  private enum Verdict {
    DATA,
    HEADER,
    /** The last row of a file that had no last line end, with the next file's header on it. */
    BOTH,
    /** The name of the only column, which could also be a value. */
    EITHER
  }

  private final Rules rules;
  private final Provenance source;
  private final CsvCells cells;
  private final CsvHeader first;
  private Section section;
  private boolean changed;

  /**
   * The rows below one header.
   *
   * @param own its names, spelled loosely
   * @param known those and the declared ones, by their loose spelling
   */
  private record Section(
      CsvHeader header,
      RecordReader rows,
      Set<String> own,
      Map<String, String> known,
      NameSieve sieve) {}

  JoinedCsv(Rules rules, Provenance source) {
    this.rules = rules;
    this.source = source;
    first = source.requireHeader();
    cells = new CsvCells(first.delimiter(), first.padded());
    section = below(first);
  }

  private Section below(CsvHeader header) {
    Map<String, String> known = new HashMap<>();
    header.names().forEach(name -> known.put(ColumnNames.loosely(name), name));
    known.remove("");
    Set<String> own = Set.copyOf(known.keySet());
    for (String name : rules.shape().columns().fieldNames()) {
      known.putIfAbsent(ColumnNames.loosely(name), name);
    }
    NameSieve sieve =
        new NameSieve(known.values(), header.delimiter(), rules.charset(source.decoded()));
    return new Section(header, readerOf(header), own, known, sieve);
  }

  private RecordReader readerOf(CsvHeader header) {
    try {
      return rules.reader(source.under(header));
    } catch (BadRecord unsuitable) {
      return (bytes, from, to) -> {
        if (from == to) {
          return null;
        }
        throw unsuitable;
      };
    }
  }

  @Override
  public @Nullable InternalRow read(byte[] bytes, int from, int to) {
    Verdict verdict = judge(bytes, from, to);
    if (verdict == Verdict.DATA) {
      return section.rows().read(bytes, from, to);
    }
    if (verdict == Verdict.HEADER) {
      return null;
    }
    throw new BadRecord(
        Reason.MALFORMED,
        verdict == Verdict.BOTH
            ? "the row runs into the header of a file that was joined on. End each file with a line end"
            : "the row may be a value, or the header of a file that was joined on. If it is a value, replay it");
  }

  @Override
  public void pass(byte[] bytes, int from, int to) {
    Verdict _ = judge(bytes, from, to);
  }

  @Override
  public @Nullable CsvHeader laterHeader() {
    return changed ? section.header() : null;
  }

  /** Says what the row is, and takes up any header that it holds. */
  private Verdict judge(byte[] bytes, int from, int to) {
    int start = Decoding.afterMark(bytes, from, to);
    return section.sieve().mayBeHeader(bytes, start, to)
        ? judgeClosely(bytes, start, to, start > from)
        : Verdict.DATA;
  }

  private Verdict judgeClosely(byte[] bytes, int from, int to, boolean marked) {
    List<String> texts;
    try {
      cells.read(bytes, from, to);
      texts = cells.texts(rules.charset(source.decoded()));
    } catch (BadRecord notCsv) {
      return Verdict.DATA;
    }
    Set<String> own = section.own();
    if (texts.equals(section.header().names())) {
      return own.size() > 1 || marked || !isData(bytes, from, to) ? Verdict.HEADER : Verdict.EITHER;
    }
    List<String> words =
        texts.stream().map(ColumnNames::loosely).filter(word -> !word.isEmpty()).toList();
    boolean numbered =
        texts.get(0).matches("-?[\\d.]+") && !words.isEmpty() && !isName(words.get(0));
    Optional<List<String>> joined = joinedOn(texts, numbered);
    if (joined.isPresent()) {
      takeUp(joined.get());
      return Verdict.BOTH;
    }
    long names = words.stream().filter(this::isName).count();
    boolean mostlyNames = names >= Math.min(2, own.size()) && 2 * names >= words.size();
    boolean header =
        (own.size() > 1 && words.containsAll(own))
            || (mostlyNames && (marked || !isData(bytes, from, to)));
    if (numbered || names == 0 || !header) {
      return Verdict.DATA;
    }
    takeUp(texts);
    return Verdict.HEADER;
  }

  private boolean isName(String word) {
    return section.known().containsKey(word);
  }

  private boolean isData(byte[] bytes, int from, int to) {
    try {
      return section.rows().read(bytes, from, to) != null;
    } catch (BadRecord cause) {
      return false;
    }
  }

  /** The header that begins inside a row's last cell, if one does. */
  private Optional<List<String>> joinedOn(List<String> texts, boolean numbered) {
    int last = section.header().names().size() - 1;
    if (last == 0 || texts.size() <= last + 1) {
      return Optional.empty();
    }
    String seam = ColumnNames.loosely(texts.get(last).replace("\"", ""));
    List<String> rest = texts.subList(last + 1, texts.size());
    Set<String> lacking = new HashSet<>(section.own());
    rest.forEach(name -> lacking.remove(ColumnNames.loosely(name)));
    return lacking.size() != 1
        ? Optional.empty()
        : lacking.stream()
            .filter(name -> seam.endsWith(name) && (numbered || !isName(seam)))
            .map(name ->
                Stream.concat(Stream.of(requireNonNull(section.known().get(name))), rest.stream())
                    .toList())
            .findFirst();
  }

  private void takeUp(List<String> names) {
    if (!names.equals(section.header().names())) {
      section = below(first.named(names));
      changed = true;
    }
  }
}
