package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Json;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random rows survive the codec, and Jackson agrees with it on what is JSON. */
class RoundTripTest {
  private static final StructType COLUMNS =
      StructType.fromDDL(
          "s string, l bigint, d decimal(12,2), x double, t timestamp, day date, list array<string>");
  private static final TimeFormats UTC = TimeFormats.in(ZoneOffset.UTC);
  private static final int[] LETTERS = "ab\\\"\n\0 /Né€😀".codePoints().toArray();

  private final Random random = new Random(7);
  private final JsonRowReader reader = JsonRowReader.of(COLUMNS, ordinal -> true, UTC);

  private UTF8String text() {
    int[] points =
        random.ints(random.nextInt(20), 0, LETTERS.length).map(i -> LETTERS[i]).toArray();
    return UTF8String.fromString(new String(points, 0, points.length));
  }

  private InternalRow row() {
    Object[] values = {
      text(),
      random.nextLong() >> random.nextInt(64),
      Decimal.apply(random.nextLong() % 1_000_000_000_000L >> random.nextInt(40), 12, 2),
      random.nextBoolean() ? Double.longBitsToDouble(random.nextLong()) : random.nextInt() / 1000.0,
      random.nextLong() % 400_000_000_000_000_000L >> random.nextInt(30),
      random.nextInt(4_000_000) - 800_000,
      new GenericArrayData(new Object[] {text(), null})
    };
    values[random.nextInt(values.length)] = null;
    return new GenericInternalRow(values);
  }

  private static byte[] json(InternalRow row) {
    Bytes out = new Bytes(1);
    new JsonWriter(COLUMNS).writeRow(row, out);
    return out.copy();
  }

  @Test
  void whatIsWrittenIsReadBack() {
    for (int i = 0; i < 5000; i++) {
      InternalRow row = row();
      byte[] json = json(row);

      assertThat(reader.read(json, 0, json.length).copy())
          .as(new String(json, UTF_8))
          .isEqualTo(row);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s", "t", "list", "s,l,d"})
  void keysAreReadBack(String columns) {
    Shape shape = new Shape(COLUMNS, List.of(columns.split(",")), Shape.Content.UPDATES, true);
    int[] ordinals = shape.keyOrdinals();
    KeyWriter writer = new KeyWriter(shape);
    KeyReader keys = new KeyReader(shape, UTC);
    for (int i = 0; i < 2000; i++) {
      InternalRow row = row();
      InternalRow key = keys.read(writer.write(row).clone().getBytes());
      for (int part = 0; part < ordinals.length; part++) {
        DataType type = COLUMNS.apply(ordinals[part]).dataType();
        assertThat(key.get(part, type)).isEqualTo(row.get(ordinals[part], type));
      }
    }
  }

  @Test
  void aDamagedRecordIsTakenOnlyIfJacksonTakesIt() {
    JsonRowReader syntax = JsonRowReader.of(COLUMNS, ordinal -> false, UTC);
    int taken = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] json = json(row());
      json[random.nextInt(json.length)] =
          (byte) "{}[]\",:\\ e-.0u\u00c3".charAt(random.nextInt(15));
      try {
        syntax.read(json, 0, json.length);
      } catch (BadRecord refused) {
        assertThat(refused.reason()).isEqualTo(Reason.MALFORMED);
        continue;
      }
      taken++;
      assertThat(Json.read(new String(json, UTF_8), JsonNode.class).isObject()).isTrue();
    }
    assertThat(taken).isBetween(1000, 19_000);
  }
}
