package dev.lakehop.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class JsonTest extends IngestRig {
  private static final String JSON = "files: inbox, format: json";

  @Test
  void linesArraysAndRunsGiveTheSameRecordsEachOnOneLine() throws IOException {
    pipeline(
        "{partitions: 1, columns: {id: int, at: timestamp, to: 'struct<tags: array<string>>'}}",
        JSON);
    String flat =
        "{\"id\": \"1\",\"at\": \"2024/01/31 09:30\",\"to\": {\"tags\": [\"]} \\\" { \"]}}";
    String pretty =
        flat.replace("{\"", "{\r\n  \"").replace(",\"", ",\r\n  \"").replace("}}", "}\r\n}");
    List<String> ways =
        List.of(
            flat + "\n" + flat,
            flat + flat,
            flat + ",\n" + flat + ",\n",
            "\uFEFF[" + flat + "," + flat + "]",
            "[\n" + pretty + ",\n" + pretty + "\n]\n",
            pretty + "\n" + pretty,
            flat.replace(",\"", ",\n \"").repeat(2),
            "[" + flat + "]\n[" + flat + "]\n");
    for (int i = 0; i < ways.size(); i++) {
      put(i + ".json", ways.get(i));
    }
    put("none.json", "[]");
    put("blank.json", "\n");
    rig.drain();
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(values())
        .hasSize(16)
        .containsOnly(
            "{\"id\": 1,\"at\": \"2024-01-31T09:30:00Z\",\"to\": {\"tags\": [\"]} \\\" { \"]}}");
  }

  @Test
  void aBrokenObjectInAnArraySpoilsOnlyItself() throws IOException {
    pipeline(ID, JSON);
    put(
        "a.json",
        "// all\n[{\"id\":0},\n{\"id\":9,\n{\"id\":1},\n7,\n{\"id\":\"9,\n\"x\":1},\n{\"id\":2}\n]");
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 3));
    assertThat(letters())
        .containsExactly(
            "malformed a.json:1", "malformed a.json:3", "malformed a.json:5", "malformed a.json:6");
  }

  @Test
  void aRecordPastTheLimitsIsRefusedAndItsNeighboursAreNot() throws IOException {
    pipeline(ID, JSON);
    String huge = "{\"id\":9,\"x\":\"" + "x".repeat(9 << 20) + "\"}";
    String deep = "{\"id\":9,\"x\":" + "[".repeat(200) + "]".repeat(200) + "}";
    age(put("lines", lines(0, 1) + huge + "\n" + deep + "\n" + lines(1, 2)), Duration.ofHours(1));
    put("array", "[{\"id\":2},\n" + huge + ",\n" + deep + ",{\"id\":3}]");
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 4));
    assertThat(letters())
        .containsExactlyInAnyOrder(
            "too_large lines:2", "too_large lines:3", "too_large array:2", "too_large array:3");
  }

  @Test
  void aCutArchiveOrArrayIsOneReportAndGoesOnIfTheRestArrives() throws IOException {
    pipeline(ID, JSON);
    byte[] whole = gzip(lines(0, 20_000).getBytes(UTF_8));
    put("a.gz", Arrays.copyOf(whole, whole.length / 2));
    put("b.json", "[{\"id\":20000}");
    rig.drain();
    assertThat(rig.deadLetters())
        .hasSize(2)
        .allMatch(letter -> letter.message().contains("cut or damaged"));
    assertThat(ids()).hasSizeBetween(5000, 15_000);
    put("a.gz", whole);
    append("b.json", ",{\"id\":20001}]");
    rig.drain();
    rig.replay();
    rig.drain();
    assertThat(ids().stream().sorted().toList()).isEqualTo(range(0, 20_002));
    assertThat(batches())
        .map(batch -> batch.counts())
        .allMatch(n -> n.read() == n.written() + n.deadLetters());
    assertThat(letters()).isEmpty();
  }

  @Test
  void archivesJoinedEndToEndAreReadWholeAndACutBetweenThemIsNoticed() throws IOException {
    pipeline(ID, JSON);
    put("a.gz", gzip(lines(0, 2).getBytes(UTF_8)));
    Files.write(inbox("a.gz"), gzip(lines(2, 4).getBytes(UTF_8)), StandardOpenOption.APPEND);
    rig.drain();
    assertThat(letters()).isEmpty();
    Files.write(inbox("a.gz"), Arrays.copyOf(gzip(new byte[0]), 5), StandardOpenOption.APPEND);
    byte[] zstd = Zstd.compress(lines(4, 6).getBytes(UTF_8));
    put("b.zst", Arrays.copyOf(zstd, zstd.length - 2));
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 5));
    assertThat(letters()).containsExactly("malformed a.gz:5", "malformed b.zst:2");
  }

  @Test
  void aFileOfAnotherFormatIsOneReport() throws IOException {
    pipeline(ID, JSON);
    put("a.csv", "id,name\n" + "1,x\n".repeat(5000));
    put("wide.csv", ("1," + "x".repeat(2000) + "\n").repeat(200));
    rig.drain();
    assertThat(letters()).containsExactly("malformed a.csv:1", "malformed wide.csv:1");
  }

  @Test
  void lettersThatNowPassGoOnOnceAndTheRestStayListed() throws IOException {
    pipeline("{partitions: 1, key: [id], columns: {id: tinyint}}", JSON);
    put("a.json", "{\"id\":1}\n{\"id\":300}\n{\"id\":null}\n{\"id\":1.5}\n");
    rig.drain();
    assertThat(letters()).containsExactly("type a.json:2", "missing a.json:3", "type a.json:4");
    pipeline("{partitions: 1, key: [id], columns: {id: int}}", JSON);
    for (int round = 0; round < 2; round++) {
      rig.replay();
      rig.drain();
    }
    assertThat(ids()).containsExactly(1, 300);
    assertThat(letters()).containsExactly("missing a.json:3", "type a.json:4");
  }

  @Test
  void aRecordThatItsTopicWouldRefuseIsSetAside() throws IOException {
    pipeline(
        "{partitions: 1, config: {max.message.bytes: 20000}, columns: {id: int}}",
        "files: inbox, format: json");
    String noise = each(0, 1000, n -> UUID.nameUUIDFromBytes(Ints.toByteArray(n)).toString());
    put("a.json", lines(0, 5000) + "{\"id\":-1,\"note\":\"" + noise + "\"}\n" + lines(5000, 5001));
    rig.drain();

    assertThat(ids()).isEqualTo(range(0, 5001));
    assertThat(letters()).containsExactly("too_large a.json:5001");
    assertThat(rig.deadLetters().get(0).message()).contains("max.message.bytes");
  }
}
