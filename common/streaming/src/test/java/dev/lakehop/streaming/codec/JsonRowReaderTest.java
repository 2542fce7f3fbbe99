package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRowReaderTest {
  private static String respell(String columns, String json) {
    return respell(columns, json, TimeFormats.in(ZoneId.of("Europe/Berlin")));
  }

  private static String respell(String columns, String json, TimeFormats formats) {
    JsonRowReader reader = JsonRowReader.respelling(StructType.fromDDL(columns), formats);
    byte[] padded = ("}}" + json + "\"1}").getBytes(UTF_8);
    reader.read(padded, 2, padded.length - 3);
    return reader.standardSpelling().toString();
  }

  private static void assertRefused(String columns, String json, Reason reason, String words) {
    assertThatThrownBy(() -> respell(columns, json))
        .isInstanceOfSatisfying(BadRecord.class, bad -> assertThat(bad.reason()).isEqualTo(reason))
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          int | "42" | 42
          int | 4.0e1 | 40
          bigint | -9223372036854775808 | -9223372036854775808
          decimal(6,2) | "1234.5" | 1234.50
          decimal(6,2) | 1.500 | 1.500
          decimal(38,2) | "123456789012345678901234567890.12" | 123456789012345678901234567890.12
          double | "1e-3" | 0.001
          double | "-inf" | "-Infinity"
          boolean | "Yes" | true
          string | "a\\u00e9\\ud83d\\ude00" | "a\\u00e9\\ud83d\\ude00"
          timestamp | "2024-01-31T09:30:00.123456+05:30" | "2024-01-31T09:30:00.123456+05:30"
          timestamp | "2024-07-31 09:30" | "2024-07-31T07:30:00Z"
          timestamp | "2024/1/31 9:30:15.5" | "2024-01-31T08:30:15.500Z"
          timestamp | "Wed, 31 Jan 2024 09:30:00 GMT" | "2024-01-31T09:30:00Z"
          timestamp | "January 31st, 2024 12:05 AM" | "2024-01-30T23:05:00Z"
          timestamp | 1706693400 | "2024-01-31T09:30:00Z"
          timestamp | 1706693400123 | "2024-01-31T09:30:00.123Z"
          timestamp | "1969-12-31 23:59:59.999999Z" | "1969-12-31T23:59:59.999999Z"
          timestamp_ntz | "2024-01-31 09:30" | "2024-01-31T09:30:00"
          date | "31.01.2024" | "2024-01-31"
          date | "1/31/2024" | "2024-01-31"
          date | "02-Jan-2024" | "2024-01-02"
          date | 20240131 | "2024-01-31"
          date | "2024-01-31T00:00:00Z" | "2024-01-31"
          array<struct<n:int>> | [{"N":"1","x":[]}, null] | [{"n":1,"x":[]}, null]
          map<int,date> | {"1": "2024/01/31"} | {"1": "2024-01-31"}
          """)
  void valuesGetTheirStandardSpellingAndAllElseTravelsAlong(
      String type, String given, String standard) {
    String record = "{ \"other\": [1, {\"é\": null}], \"v\" : %s }";

    assertThat(respell("v " + type, record.formatted(given))).isEqualTo(record.formatted(standard));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          int | 2147483648 | out of range
          bigint | 9223372036854775808 | out of range
          bigint | 1e999999999 | out of range
          int | 1.5 | fraction
          decimal(4,2) | 100 | out of range
          decimal(4,2) | 1.005 | fraction
          float | 1e39 | out of range
          double | "1d" | not a number
          int | true | boolean
          int | "" | not a number
          string | 12 | number
          string | {} | object
          date | "2023-02-29" | no such day
          date | "01/02/2024" | date_format
          date | "01/02/24" | date_format
          date | "2024-01-31 10:00" | time of day
          timestamp | "2024-01-31T10:00:00-18:02" | cannot take
          timestamp | 45321.5 | spreadsheet
          timestamp | 31536000000 | milliseconds near 1970
          timestamp_ntz | "2024-01-31T10:00:00+01:00" | offset
          """)
  void nothingIsCoercedInSilence(String type, String given, String why) {
    assertRefused("v " + type, "{\"v\":" + given + "}", Reason.TYPE, why);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "1",
        "{",
        "{\"a\":1,}",
        "{\"a\":01}",
        "{\"a\":1.}",
        "{\"a\":-}",
        "{\"a\":tru}",
        "{a:1}",
        "{\"a\" 1}",
        "{\"a\":1}x",
        "{\"a\":\"\\x\"}",
        "{\"a\":\"\\ud83d\"}",
        "{\"a\":\"\t\"}",
        "{\"a\":[1 2]}",
        "{\"v\":\"x\",}",
        "{}\0"
      })
  void brokenSyntaxIsMalformedAlsoInFieldsThatAreNotRead(String json) {
    assertRefused("v int", json, Reason.MALFORMED, "JSON");
  }

  @Test
  void bytesThatAreNotUtf8NameTheEncodingKey() {
    byte[] latin = "{\"a\":\"Zoë\"}".getBytes(StandardCharsets.ISO_8859_1);
    JsonRowReader reader =
        JsonRowReader.respelling(new StructType(), TimeFormats.in(ZoneOffset.UTC));

    assertThatThrownBy(() -> reader.read(latin, 0, latin.length))
        .hasMessageContaining("\"encoding\"");
  }

  @Test
  void deepNestingIsRefused() {
    assertRefused("v int", "{\"a\":" + "[".repeat(100_000), Reason.TOO_LARGE, "nested");
  }

  @Test
  void aRequiredColumnMayBeNeitherAbsentNorNull() {
    assertRefused("v int not null", "{}", Reason.MISSING, "\"v\"");
    assertRefused("v int not null", "{\"v\":null}", Reason.MISSING, "\"v\"");
  }

  @Test
  void theExactNameWinsOverOneInAnotherCase() {
    assertThat(respell("id int", "{\"ID\":\"x\",\"id\":1}")).isEqualTo("{\"ID\":\"x\",\"id\":1}");
    assertThat(respell("id int", "{\" ID\":1}")).isEqualTo("{\"id\":1}");
  }

  @Test
  void aDateFormatSettlesDayAndMonth() {
    TimeFormats dayFirst = new TimeFormats(ZoneOffset.UTC, "dd/MM/yyyy", null);

    assertThat(
            respell(
                "d date, t timestamp",
                "{\"d\":\"01/02/2024\",\"t\":\"01/02/2024 10:30\"}",
                dayFirst))
        .isEqualTo("{\"d\":\"2024-02-01\",\"t\":\"2024-02-01T10:30:00Z\"}");
    assertThatThrownBy(() -> respell("d date", "{\"d\":\"01/13/2024\"}", dayFirst))
        .hasMessageContaining("dd/MM/yyyy");
  }
}
