package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.deadletter.DeadLetter;
import java.io.IOException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CSV files that could pass for something else. */
class MisreadTest extends IngestRig {
  private static final String CSV = "files: inbox, format: csv";
  private static final String NAMES = "{partitions: 1, columns: {id: int, name: string}}";

  @Test
  void lineEndsThatAreDoubledOrMixedLoseNoRow() throws IOException {
    pipeline(NAMES, CSV);
    put("a.csv", "id,name\r\r\n0,a\r\r\n1,\"b\"\r\r\n");
    put("b.csv", "id,name\r2,c\r\n3,d\r8,x\n9,y\r4,\"e\nf\"\n");
    rig.drain();
    assertThat(ids()).containsExactlyInAnyOrderElementsOf(range(0, 5));
    assertThat(rig.deadLetters())
        .map(letter -> new String(requireNonNull(letter.value()), UTF_8))
        .containsExactly("8,x\n9,y");
  }

  @Test
  void aLoneCarriageReturnIsTextInsideQuotesAndADeadLetterOutside() throws IOException {
    pipeline(NAMES, CSV);
    put("a.csv", "id,name\n1,\"a\rb\"\n2,\"c\"\"\"\n");
    put("b.csv", "id, name\n3, \"d\"\r4, e\n");
    rig.drain();
    assertThat(rig.records("$in"))
        .map(record -> record.fields("name"))
        .containsExactly("a\rb", "c\"");
    assertThat(letters()).containsExactly("malformed b.csv:2");
  }

  @Test
  void aFileWhoseHeaderIsFarDownOrMissingIsNotPassedOver() throws IOException {
    pipeline(NAMES, CSV);
    put("low.csv", "\r\n".repeat(150) + "id,name\r\n1,a\r\n");
    put("long.csv", "x".repeat(5 << 20) + "\n");
    rig.drain();
    assertThat(ids()).containsExactly(1);
    assertThat(letters()).containsExactly("malformed long.csv:1");
  }

  @Test
  void aSpareDelimiterIsRefusedUnlessTheFileEndsItsRowsSo() throws IOException {
    pipeline(NAMES, CSV);
    put("a.csv", "id,name,note\n0,Al,\n9,Smith, John,\n1,Bo,x\n");
    put("b.csv", "id,name\n2,Al,\n3,Bo,\n");
    rig.drain();
    assertThat(ids()).containsExactlyInAnyOrderElementsOf(range(0, 4));
    assertThat(letters()).containsExactly("malformed a.csv:3");
  }

  @Test
  void theRestOfARowThatADrainCutIsNoRowEvenOnAReplay() throws IOException {
    pipeline(NAMES, CSV);
    put("a.csv", "id,name\n1,a\n12");
    rig.drain();
    append("a.csv", "34,b\n2,c");
    rig.drain();
    append("a.csv", "\r\n3,d\n");
    rig.replay();
    rig.drain();
    assertThat(ids()).containsExactly(1, 2, 3);
    assertThat(letters()).containsExactly("malformed a.csv:3", "malformed a.csv:3");
  }

  @Test
  void aFileMarkedAsUtf8IsNotReadInAnotherEncoding() throws IOException {
    pipeline(NAMES, CSV + ", encoding: windows-1252");
    put("a.csv", "\uFEFFid,name\n1,Zoë\n");
    rig.drain();
    assertThat(values()).isEmpty();
    assertThat(rig.deadLetters())
        .map(DeadLetter::message)
        .singleElement()
        .asString()
        .contains("UTF-8", "\"encoding\"");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,UTF-16", "UTF-16LE,UTF-16BE", "UTF-8,windows-1252"})
  void bytesThatAnotherEncodingWouldGarbleAreOneReportThatNamesTheKey(String real, String named)
      throws IOException {
    pipeline("{partitions: 1, format: text}", "files: inbox, format: text, encoding: " + named);
    put("a.txt", "Zoë was here\nand so was Al\n".getBytes(Charset.forName(real)));
    put("b.txt", "Zoë\n".getBytes(Charset.forName(named)));
    rig.drain();
    assertThat(values()).containsExactly("Zoë");
    assertThat(rig.deadLetters())
        .map(DeadLetter::message)
        .singleElement()
        .asString()
        .contains("\"encoding\"", named);
  }

  @Test
  void joinedFilesAreEachReadByTheirOwnHeaderInLaterBatchesAndReplaysToo() throws IOException {
    String topic = "{partitions: 1, columns: {id: %s, name: string, town: string}}";
    pipeline(topic.formatted("tinyint"), CSV);
    put(
        "a.csv",
        "id,name,town\n1,Al,Ulm\nid,Town,Name\n2,Rom,Bo\n\uFEFFname,note,id,town\nCy,x,3,Graz\nEd,y,300,Bern\n");
    rig.drain();
    append("a.csv", "Di,z,4,Linz\nname,id,town\n5,name,townid,town,name\n6,Metz,Flo\n");
    rig.drain();
    pipeline(topic.formatted("int"), CSV);
    rig.replay();
    rig.drain();
    assertThat(rig.records("$in"))
        .map(record -> record.fields("id", "name", "town"))
        .containsExactly(
            "1,Al,Ulm", "2,Bo,Rom", "3,Cy,Graz", "4,Di,Linz", "6,Flo,Metz", "300,Ed,Bern");
    assertThat(values().get(2)).contains("\"note\":\"x\"");
    assertThat(letters()).containsExactly("malformed a.csv:10");
    assertThat(rig.err()).contains("a.csv: it has another header");
  }

  @Test
  void theRepeatedHeaderOfOneColumnIsNoRowAndIsSetAsideIfItCouldBeAValue() throws IOException {
    pipeline(NAMES, CSV);
    put("a.csv", "id\n1\nid\n2\n");
    put("b.csv", "name\nAl\nname\nName\n\uFEFFname\nBo\n");
    rig.drain();
    assertThat(values())
        .containsExactly(
            "{\"id\":1}",
            "{\"id\":2}",
            "{\"name\":\"Al\"}",
            "{\"name\":\"Name\"}",
            "{\"name\":\"Bo\"}");
    assertThat(letters()).containsExactly("malformed b.csv:3");
  }

  @Test
  void numbersThatMayMeanSomethingElseAreRefused() throws IOException {
    pipeline("{partitions: 1, columns: {id: bigint, price: double, at: timestamp}}", CSV);
    put("a.csv", "id\tprice\n1.000\t1\n");
    put("b.csv", "id,price,at\n1.23457E+11,,\n1e+05,2.5,\n1,2.5,202401310930\n");
    put("c.csv", "id,price\n" + "2,2.5\n".repeat(200) + "3,\"1,50\"\n");
    rig.drain();
    assertThat(ids()).containsOnly(100_000, 2).hasSize(201);
    assertThat(letters())
        .containsExactlyInAnyOrder(
            "type a.csv:2", "type b.csv:2", "type b.csv:4", "type c.csv:202");
  }
}
