package dev.lakehop.ingest.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.ingest.content.Packing;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.Provenance;
import dev.lakehop.streaming.format.RecordReader;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.framing.Framer;
import dev.lakehop.streaming.framing.Layout;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** The first bytes of a sample, read by the same code as a stage's files. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SampleFile(byte[] head, boolean whole, Ingest.Format format) {
  private static final int MOST_BYTES = 8 << 20;

  static SampleFile read(Path file, Charset encoding) throws IOException {
    try (InputStream raw = new BufferedInputStream(Files.newInputStream(file))) {
      raw.mark(4);
      Packing packing = Packing.of(raw.readNBytes(4));
      raw.reset();
      byte[] bytes = packing.unpack(raw).readNBytes(MOST_BYTES);
      byte[] head = encoding.equals(UTF_8) ? bytes : new String(bytes, encoding).getBytes(UTF_8);
      String start = new String(head, 0, Math.min(head.length, 1024), UTF_8);
      Ingest.Format format =
          start.startsWith("PAR1")
              ? Ingest.Format.PARQUET
              : start.matches("(?s)\ufeff?\\s*(\\[\\s*)?\\{.*")
                  ? Ingest.Format.JSON
                  : Ingest.Format.CSV;
      return new SampleFile(head, bytes.length < MOST_BYTES, format);
    }
  }

  /** Those of a stage with these columns, {@code date_format} and {@code nulls}. */
  Rules rules(StructType columns, Optional<String> dates, List<String> nulls) {
    return new Rules(
        format,
        new Shape(columns, List.of(), Shape.Content.EVENTS, false),
        new TimeFormats(ZoneOffset.UTC, dates.orElse(null), null),
        UTF_8.name(),
        null,
        null,
        nulls);
  }

  /** Those of a stage that declares nothing. */
  Rules rules() {
    return rules(new StructType(), Optional.empty(), List.of());
  }

  /** The names in a CSV file's header. */
  Optional<List<String>> header() {
    return Layout.of(head, true, rules(), false)
        .map(Layout::header)
        .map(header -> header.names().stream().map(String::strip).toList());
  }

  /**
   * The first records as a topic would hold them.
   *
   * @param refused is told of each record that the rules do not take
   */
  List<String> records(Rules rules, Consumer<BadRecord> refused) {
    Layout layout =
        Layout.of(head, true, rules, false)
            .orElseThrow(() -> new BadRecord(Reason.MALFORMED, "it is empty"));
    RecordReader reader = rules.fileReader(new Provenance(false, layout.header(), null));
    Framer framer = layout.framer(head, whole);
    List<String> records = new ArrayList<>();
    for (int seen = 0; seen < Sample.MOST_ROWS && framer.next() == Framer.Step.RECORD; seen++) {
      try {
        InternalRow row = reader.read(framer.bytes(), framer.from(), framer.to());
        if (row != null) {
          records.add(row.getUTF8String(1).toString());
        }
      } catch (BadRecord cause) {
        refused.accept(cause);
      }
    }
    return records;
  }
}
