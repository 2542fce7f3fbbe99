package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.lakehop.streaming.deadletter.DeadLetter;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvTest extends IngestRig {
  private static final String CSV = "files: inbox, format: csv";
  private static final String PRICES =
      "{partitions: 1, key: [id], columns: {id: int, name: string, 'Price $': 'decimal(8,2)'}}";

  @Test
  void oneTableSavedInManyWaysGivesTheSameRow() throws IOException {
    pipeline(PRICES, CSV);
    List<String> ways =
        List.of(
            "id,name,Price $\n1,Zoë,1234.50\n",
            "\uFEFF\"ID\";Name ;price $\r\n1;Zoë;1234,50\r\n;;\r\n\r\n",
            "Prices, \"March\n\nPrice $,id,name\n1234.50,1,\"Zoë\"",
            "id\tname\tPrice $\n1\tZoë\t1234.5\n",
            "sep=|\nid|name|Price $||\n1|Zoë|1 234,5\n",
            "id;name;Price $\r1;Zoë;1.234,50\r",
            "id, name, Price $\n1, \"Zoë\", \"1,234.50\"\n",
            "id,name,Price $\n\nid,name,Price $\n 1 ,Zoë,+1.2345e3,\n");
    for (int i = 0; i < ways.size(); i++) {
      put(i + ".csv", ways.get(i));
    }
    put("packed.csv.gz", gzip(ways.get(0).getBytes(UTF_8)));
    put("packed.csv.zst", Zstd.compress(ways.get(1).getBytes(UTF_8)));
    rig.drain();
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(rig.records("$in"))
        .hasSize(10)
        .allSatisfy(record -> {
          assertThat(record.key()).isEqualTo("1");
          assertThat(record.json()).hasSize(3);
          assertThat(record.fields("id", "name", "Price $")).isEqualTo("1,Zoë,1234.5");
        });
  }

  @Test
  void quotesHoldDelimitersQuotesAndLineEndsAndTellEmptyFromNull() throws IOException {
    pipeline(
        "{partitions: 1, columns: {id: int, text: string, tags: 'array<int>'}}",
        CSV + ", nulls: [NA]");
    put(
        "a.csv",
        """
        id,text,tags,extra
        1,"a,""b""\r
        c\\","[1,2]",7
        2,"",,
        3,,"",
        4,5" nail,NA,NA
        5,"NA",null,
        x,,,
        """);
    rig.drain();
    assertThat(values())
        .containsExactly(
            "{\"id\":1,\"text\":\"a,\\\"b\\\"\\r\\nc\\\\\",\"tags\":[1,2],\"extra\":\"7\"}",
            "{\"id\":2,\"text\":\"\"}",
            "{\"id\":3}",
            "{\"id\":4,\"text\":\"5\\\" nail\"}",
            "{\"id\":5,\"text\":\"NA\"}");
    assertThat(letters()).containsExactly("type a.csv:8");
  }

  @Test
  void numbersAreReadAsAccountantsWriteThemAndTheFileTellsItsDecimalMark() throws IOException {
    pipeline("{partitions: 1, columns: {id: int, n: double}}", CSV);
    put(
        "a.csv",
        "id;n\n1;(1,5)\n2;1,5-\n3;－１，５\n4;1.500\n5;1,500\n6;1'234,5\n7;-\n8;1,2,3\n9;$5\n");
    rig.drain();
    assertThat(rig.records("$in"))
        .map(record -> record.fields("n"))
        .containsExactly("-1.5", "-1.5", "-1.5", "1500.0", "1.5", "1234.5");
    assertThat(letters()).containsExactly("type a.csv:8", "type a.csv:9", "type a.csv:10");
  }

  @Test
  void aBadRowSpoilsOnlyItself() throws IOException {
    pipeline(PRICES, CSV);
    put(
        "a.csv",
        "id,name,Price $\n1,\"open,1\n2,b,1\n3,\"c\",1\n4,d\n5,e,f,1\n6,a\rb,1\n,g,1\n8,h,1.001\n9,i,1e9\n10,\"never,1\n11,k,1\n");
    rig.drain();
    assertThat(ids()).containsExactly(2, 3, 11);
    assertThat(letters())
        .containsExactly(
            "malformed a.csv:2",
            "malformed a.csv:5",
            "malformed a.csv:6",
            "malformed a.csv:7",
            "missing a.csv:8",
            "type a.csv:9",
            "type a.csv:10",
            "malformed a.csv:11");
  }

  @Test
  void whatCouldBeReadTwoWaysIsNotGuessedAndPassesOnceTheKeyIsSet() throws IOException {
    String topic = "{partitions: 1, columns: {day: date, n: int}}";
    pipeline(topic, CSV);
    put("a.csv", "day;n\n01/02/2024;1\n2024/02/03;1.000\n4 Feb 2024;2\n");
    rig.drain();
    assertThat(rig.deadLetters())
        .map(DeadLetter::message)
        .satisfiesExactly(
            day -> assertThat(day).contains("date_format"),
            n -> assertThat(n).contains("decimal_mark"));
    pipeline(topic, CSV + ", date_format: dd/MM/yyyy, decimal_mark: comma");
    rig.replay();
    rig.crashAfterOutput("intake");
    rig.drain();
    assertThat(values())
        .containsExactly("{\"day\":\"2024-02-04\",\"n\":2}", "{\"day\":\"2024-02-01\",\"n\":1}");
    assertThat(rig.deadLetters())
        .singleElement()
        .extracting(DeadLetter::message)
        .asString()
        .contains("does not fit dd/MM/yyyy");
    pipeline(topic, CSV + ", decimal_mark: comma");
    rig.replay();
    rig.drain();
    assertThat(values()).last().isEqualTo("{\"day\":\"2024-02-03\",\"n\":1000}");
    assertThat(letters()).isEmpty();
  }

  @Test
  void bytesThatAreNotInTheEncodingNameThatKeyAndAreReplayedWithIt() throws IOException {
    pipeline(PRICES, CSV);
    put("a.csv", "id,name\n1,Zoë €\n2,Al\n".getBytes(Charset.forName("windows-1252")));
    rig.drain();
    assertThat(rig.err()).contains("a.csv: it has no column \"Price $\"");
    assertThat(rig.deadLetters())
        .singleElement()
        .extracting(DeadLetter::message)
        .asString()
        .contains("\"encoding\"");
    pipeline(PRICES, CSV + ", encoding: windows-1252");
    rig.replay();
    rig.drain();
    assertThat(rig.records("$in"))
        .map(record -> record.fields("name"))
        .containsExactly("Al", "Zoë €");
  }

  @Test
  void aFileThatIsWrongAsAWholeIsOneReportAndIsReadOnceTheSettingsSuitIt() throws IOException {
    pipeline(PRICES, CSV);
    age(
        put(
            "wide.csv",
            ("\uFEFFid\tname\r\n" + each(0, 500, id -> id + "\t\uD83D\uDE00\r\n"))
                .getBytes(UTF_16LE)),
        Duration.ofHours(1));
    put("other.csv", "a,b\n" + "1,2\n".repeat(1000));
    rig.drain();
    append("other.csv", "3,4\n");
    rig.replay();
    rig.drain();
    assertThat(letters()).containsExactly("malformed wide.csv:1", "missing other.csv:1");
    assertThat(rig.deadLetters())
        .map(DeadLetter::message)
        .satisfiesExactly(
            wide -> assertThat(wide).contains("UTF-16", "\"encoding\""),
            other -> assertThat(other).contains("no column \"id\"", "It has: \"a\", \"b\""));
    Files.delete(inbox("other.csv"));
    pipeline(PRICES, CSV + ", encoding: UTF-16");
    rig.drain();
    rig.replay();
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 500));
    assertThat(rig.records("$in")).allMatch(record -> record.fields("name").equals("\uD83D\uDE00"));
    assertThat(letters()).isEmpty();
  }

  @Test
  void aQuotedCellThatIsStillBeingWrittenWaits() throws IOException {
    pipeline(PRICES, CSV);
    rig.start("intake");
    put("a.csv", "id,name\n1,a\n2,\"b\n3,c\n");
    await(() -> ids().size() == 1);
    append("a.csv", "\"\n");
    await(() -> ids().size() == 2);
    assertThat(rig.records("$in").get(1).fields("id", "name")).isEqualTo("2,b\n3,c\n");
  }
}
