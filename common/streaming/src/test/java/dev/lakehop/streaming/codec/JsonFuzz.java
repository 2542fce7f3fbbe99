package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/**
 * A target of {@code fuzz/run}: Jackson agrees with the codec on what is JSON, and on its values.
 */
public final class JsonFuzz {
  private static final StructType COLUMNS =
      StructType.fromDDL(
          "s string, l bigint, d decimal(12,2), w decimal(38,4), x double, f float, b boolean,"
              + " t timestamp, day date, a array<struct<n:int>>, m map<int,string>");
  private static final TimeFormats BERLIN = TimeFormats.in(ZoneId.of("Europe/Berlin"));
  private static final ObjectMapper JACKSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  /** It remembers layouts, and must read as a new reader does. */
  private static final JsonRowReader SEASONED = JsonRowReader.respelling(COLUMNS, BERLIN);

  private JsonFuzz() {}

  public static void fuzzerTestOneInput(byte[] record) throws IOException {
    InternalRow row;
    try {
      row = SEASONED.read(record, 0, record.length).copy();
    } catch (BadRecord refusal) {
      // Jackson takes half a surrogate pair, and has another limit of depth.
      boolean comparable =
          refusal.reason() != Reason.TOO_LARGE
              && !new String(record, UTF_8).matches("(?is).*\\\\ud[89a-f].*");
      if (comparable && isObject(record) == (refusal.reason() == Reason.MALFORMED)) {
        throw new AssertionError("Jackson sees the syntax otherwise", refusal);
      }
      return;
    }
    byte[] standard = SEASONED.standardSpelling().getBytes();
    require(isObject(record) && isObject(standard), "Jackson refuses it");
    InternalRow again =
        JsonRowReader.of(COLUMNS, any -> true, BERLIN).read(standard, 0, standard.length);
    require(text(again).equals(text(row)), "the standard spelling reads otherwise");
    compareValues(row, standard);
  }

  private static void compareValues(InternalRow row, byte[] standard) throws IOException {
    JsonNode ours = JACKSON.readTree(text(row));
    JsonNode theirs;
    try {
      theirs = JACKSON.readTree(standard);
    } catch (IOException | NumberFormatException | ArithmeticException pastJacksonsExponents) {
      return;
    }
    for (String name : List.of("s", "l", "d", "w", "b", "day", "x")) {
      JsonNode a = ours.path(name);
      JsonNode b = theirs.path(name);
      boolean same =
          !b.isNumber()
              ? a.equals(b) || (!ours.hasNonNull(name) && !theirs.hasNonNull(name))
              : name.equals("x")
                  ? a.asDouble() == b.asDouble()
                  : a.decimalValue().compareTo(b.decimalValue()) == 0;
      require(same, "Jackson reads another value of " + name);
    }
  }

  private static String text(InternalRow row) {
    Bytes out = new Bytes(64);
    new JsonWriter(COLUMNS).writeRow(row, out);
    return out.view().toString();
  }

  private static boolean isObject(byte[] bytes) {
    try (JsonParser parser =
        JACKSON.createParser(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == null;
    } catch (IOException notJson) {
      return false;
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
