package dev.lakehop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.TimeFormats;
import java.time.ZoneId;
import org.apache.spark.sql.types.StructType;

/** Writes just some columns of a JSON row, in one spelling, so that rows compare as text. */
final class RowSpelling {
  private final JsonRowReader reader;
  private final JsonWriter writer;

  RowSpelling(StructType columns, ZoneId zone) {
    reader = JsonRowReader.of(columns.asNullable(), ordinal -> true, TimeFormats.in(zone));
    writer = new JsonWriter(columns.asNullable());
  }

  String of(String row) {
    byte[] json = row.getBytes(UTF_8);
    Bytes out = new Bytes(json.length);
    writer.writeRow(reader.read(json, 0, json.length), out);
    return out.toString();
  }
}
