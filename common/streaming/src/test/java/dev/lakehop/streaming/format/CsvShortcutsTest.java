package dev.lakehop.streaming.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.ScalarParser;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each shortcut gives what the long way does. */
class CsvShortcutsTest {
  private static String text(Random random, int parts, String... choices) {
    return random.ints(parts, 0, choices.length).mapToObj(i -> choices[i]).collect(joining());
  }

  private static String cells(CsvCells cells, Runnable read) {
    try {
      read.run();
      return cells.texts(UTF_8)
          + " "
          + IntStream.range(0, cells.count()).mapToObj(cells::quoted).toList();
    } catch (BadRecord cause) {
      return cause.message();
    }
  }

  @ParameterizedTest
  @ValueSource(chars = {',', '\t'})
  void cellsFoundInPlaceAreThoseOfTheParser(char delimiter) {
    Random random = new Random(7);
    String mark = String.valueOf(delimiter);
    for (boolean padded : List.of(false, true)) {
      CsvCells cells = new CsvCells(delimiter, padded);
      for (int round = 0; round < 5000; round++) {
        String row =
            text(
                random,
                1 + random.nextInt(7),
                mark,
                mark,
                "\"",
                "\"a\"",
                " ",
                "é",
                "abcde",
                "\\",
                "\r");
        byte[] bytes =
            ("x" + row + text(random, random.nextInt(12), mark, "\"", "y")).getBytes(UTF_8);
        int end = 1 + row.getBytes(UTF_8).length;
        assertThat(cells(cells, () -> cells.read(bytes, 1, end)))
            .as(row)
            .isEqualTo(cells(cells, () -> cells.parse(bytes, 1, end)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"int", "bigint", "decimal(6,2)", "decimal(6,0)", "double", "date", "timestamp"})
  void aValueThatIsCopiedIsSpelledAsTheWriterSpellsIt(String name) {
    StructType columns = StructType.fromDDL("v " + name);
    TimeFormats times = TimeFormats.in(ZoneOffset.UTC);
    Shape shape = new Shape(columns, List.of(), Shape.Content.EVENTS, false);
    RecordReader reader =
        new Rules(Ingest.Format.CSV, shape, times, "UTF-8", null, '.', List.of())
            .reader(
                new Provenance(true, new CsvHeader(List.of("v"), ',', false, null, false), null));
    ScalarParser parser = new ScalarParser("v", columns.apply(0).dataType(), times);
    Random random = new Random(7);
    int taken = 0;
    for (int round = 0; round < 5000; round++) {
      String cell =
          name.equals("date") || name.equals("timestamp")
              ? text(random, 1, "2024-01-31", "2024/01/31", "2024-1-31")
                  + text(random, 1, "", "T09:30:00", " 09:30:00", "T09:30")
                  + text(random, 1, "", ".000", ".250", ".5", ".000001")
                  + text(random, 1, "", "Z", "+01:00")
              : text(random, 1, "", "", "-")
                  + text(random, 1 + random.nextInt(6), "0", "1", "9", ".", "4817");
      byte[] bytes = cell.getBytes(UTF_8);
      InternalRow row = new GenericInternalRow(1);
      try {
        parser.parse(bytes, 0, bytes.length, row, 0);
      } catch (BadRecord cause) {
        assertThatThrownBy(() -> reader.read(bytes, 0, bytes.length))
            .as(cell)
            .isInstanceOf(BadRecord.class);
        continue;
      }
      Bytes written = new Bytes(64);
      new JsonWriter(columns).writeRow(row, written);
      assertThat(requireNonNull(reader.read(bytes, 0, bytes.length)).getUTF8String(1))
          .as(cell)
          .isEqualTo(written.view());
      taken++;
    }
    assertThat(taken).isGreaterThan(50);
  }
}
