package dev.lakehop.ingest.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.ingest.content.Packing;
import dev.lakehop.ingest.format.Provenance;
import dev.lakehop.ingest.format.RecordReader;
import dev.lakehop.ingest.format.Rules;
import dev.lakehop.ingest.framing.Framer;
import dev.lakehop.ingest.framing.Layout;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** The first bytes of a sample, read by the same code as a stage's files. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record SampleFile(byte[] head, boolean whole, Ingest.Format format) {
  private static final int MOST_BYTES = 8 << 20;

  static SampleFile read(Path file) throws IOException {
    try (InputStream raw = new BufferedInputStream(Files.newInputStream(file))) {
      raw.mark(4);
      Packing packing = Packing.of(raw.readNBytes(4));
      raw.reset();
      byte[] head = packing.unpack(raw).readNBytes(MOST_BYTES);
      String start = new String(head, 0, Math.min(head.length, 1024), UTF_8);
      Ingest.Format format =
          start.startsWith("PAR1")
              ? Ingest.Format.PARQUET
              : start.matches("(?s)\ufeff?\\s*(\\[\\s*)?\\{.*")
                  ? Ingest.Format.JSON
                  : Ingest.Format.CSV;
      return new SampleFile(head, head.length < MOST_BYTES, format);
    }
  }

  /**
   * The first records as a topic with these columns would hold them.
   *
   * @param refused is told of each record that the columns do not take
   */
  List<String> records(StructType columns, Consumer<BadRecord> refused) {
    Rules rules =
        new Rules(
            format,
            new Shape(columns, List.of(), Shape.Content.EVENTS, false),
            TimeFormats.in(ZoneOffset.UTC),
            UTF_8.name(),
            null,
            null,
            List.of());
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
