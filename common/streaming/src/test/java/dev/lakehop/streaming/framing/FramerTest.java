package dev.lakehop.streaming.framing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.format.CsvHeader;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramerTest {
  private static final List<String> PARTS =
      List.of(
          "{",
          "}",
          "[",
          "]",
          "\"",
          "\"\"",
          ",",
          ":",
          "\\",
          "\n",
          "\n",
          "\r\n",
          " ",
          "a",
          "{\"a\":1}",
          "\"a,\n\"");

  /** Frames the text from a mark on, adds its records to the list, and gives where it stopped. */
  private static Mark frame(Layout layout, byte[] text, Mark from, int size, List<String> records) {
    int start = (int) from.length();
    Framer framer =
        layout.framer(
            new Window(new ByteArrayInputStream(text, start, size - start), start),
            size == text.length);
    while (framer.next() == Framer.Step.RECORD) {
      String record = new String(framer.bytes(), framer.from(), framer.to() - framer.from(), UTF_8);
      records.add(from.lines() + framer.line() + " " + record);
    }
    return from.plus(framer.passed());
  }

  @ParameterizedTest
  @ValueSource(strings = {"LINES", "JSON_ARRAY", "JSON_RUN", "CSV"})
  void aFileGivesTheSameRecordsHoweverItGrew(Layout.Style style) {
    Layout layout = new Layout(style, '\n', 0, new CsvHeader(List.of(), ',', false, null, false));
    Random random = new Random(3);
    for (int round = 0; round < 2000; round++) {
      String text = random.ints(30, 0, PARTS.size()).mapToObj(PARTS::get).collect(joining());
      byte[] bytes = text.getBytes(UTF_8);
      List<String> atOnce = new ArrayList<>();
      Mark whole = frame(layout, bytes, Mark.NONE, bytes.length, atOnce);
      List<String> inSteps = new ArrayList<>();
      Mark mark = Mark.NONE;
      for (int size = 0; size < bytes.length; ) {
        size = Math.min(bytes.length, size + 1 + random.nextInt(6));
        mark = frame(layout, bytes, mark, size, inSteps);
      }
      assertThat(inSteps).as(text).isEqualTo(atOnce);
      assertThat(mark).as(text).isEqualTo(whole);
    }
  }
}
