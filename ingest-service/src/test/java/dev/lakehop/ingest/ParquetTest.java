package dev.lakehop.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.testkit.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

class ParquetTest extends IngestRig {
  private static final String PARQUET = "files: inbox, format: parquet";

  private byte[] parquet(String query) throws IOException {
    Path scratch = folder.resolve("scratch");
    rig.spark()
        .sql(query)
        .coalesce(1)
        .write()
        .mode("overwrite")
        .option("parquet.block.size", 30_000)
        .parquet(scratch.toString());
    try (Stream<Path> files = Files.list(scratch)) {
      return Files.readAllBytes(
          files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow());
    }
  }

  @Test
  void everyTypeArrivesAndUndeclaredColumnsTravelAlong() throws IOException {
    pipeline(
        "{partitions: 1, key: [id], columns: {id: int, at: timestamp, price: 'decimal(6,2)', to: 'struct<tags: array<string>>'}}",
        PARQUET);
    byte[] file =
        parquet(
            "SELECT 1L AS ID, timestamp'2024-01-31 09:30:00Z' AS at, 1.5 AS price, named_struct('tags', array('ë', null)) AS to,"
                + " map('k', date'2024-01-02') AS `m x`, CAST(null AS int) AS nothing");
    put("a: [1].parquet", file);
    put("b.parquet.gz", gzip(file));
    rig.drain();
    assertThat(rig.records("$in"))
        .hasSize(2)
        .containsOnly(
            new Message(
                "1",
                "{\"id\":1,\"at\":\"2024-01-31T09:30:00Z\",\"price\":1.5,\"to\":{\"tags\":[\"ë\",null]},\"m x\":{\"k\":\"2024-01-02\"}}"));
  }

  @Test
  void rowsThatNeedNoConversionAreStillChecked() throws IOException {
    pipeline("{partitions: 1, key: [id], columns: {name: string, id: bigint}}", PARQUET);
    put(
        "a",
        parquet(
            "SELECT * FROM VALUES (0.5, 1L, 'a'), (0.5, null, 'b'), (0.5, 3L, CAST(X'FF' AS string)) AS t(extra, ID, name)"));
    rig.drain();
    assertThat(rig.records("$in"))
        .containsExactly(new Message("1", "{\"extra\":0.5,\"id\":1,\"name\":\"a\"}"));
    assertThat(letters()).containsExactly("missing a:2", "malformed a:3");
  }

  @Test
  void nanosecondsAndUnmarkedStringsOfOtherWritersAreUnderstood() throws IOException {
    pipeline("{partitions: 1, columns: {at: timestamp, name: string}}", PARQUET);
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message m { required int64 at (TIMESTAMP(NANOS,false)); required binary name; required int32 clock (TIME(MILLIS,true)); }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(inbox("a").toUri()))
            .withType(schema)
            .build()) {
      writer.write(
          new SimpleGroup(schema)
              .append("at", 1_500_000_000L)
              .append("name", "Zoë")
              .append("clock", 1));
    }
    rig.drain();
    assertThat(values()).containsExactly("{\"at\":\"1970-01-01T00:00:01.500Z\",\"name\":\"Zoë\"}");
    assertThat(rig.err()).contains("\"clock\" is left out");
  }

  @Test
  void rowsAreSpreadOverTasksInOrderAndOneThatDoesNotFitIsReplayedAfterAFix() throws IOException {
    pipeline(ID, PARQUET);
    put("a", parquet("SELECT if(id = 69000, 5000000000, id) AS id FROM range(0, 70000, 1, 1)"));
    rig.crashAfterOutput("intake");
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 70_000).stream().filter(id -> id != 69_000).toList());
    assertThat(letters()).containsExactly("type a:69001");
    pipeline(ID.replace(": int", ": bigint"), PARQUET);
    rig.replay();
    rig.drain();
    assertThat(values()).hasSize(70_000).last().isEqualTo("{\"id\":5000000000}");
  }

  @Test
  void aCutFileOrOneWithOtherColumnsIsOneReport() throws IOException {
    pipeline(ID, PARQUET, ", max_rows_per_batch: 400");
    byte[] whole = parquet("SELECT id FROM range(0, 1000, 1, 1)");
    put("cut", Arrays.copyOf(whole, whole.length - 20));
    put("other", parquet("SELECT id AS n FROM range(1000)"));
    put("typed", parquet("SELECT array(id) AS id FROM range(1000)"));
    rig.drain();
    assertThat(letters()).containsExactly("malformed cut:1", "missing other:1", "type typed:1");
    put("cut", whole);
    rig.drain();
    assertThat(ids()).isEqualTo(range(0, 1000));
  }

  @Test
  void aDamagedPageIsReportedAndGivesNoWrongRows() throws IOException {
    pipeline(ID, PARQUET);
    byte[] file = parquet("SELECT id FROM range(0, 1000, 1, 1)");
    file[1000] ^= 1;
    put("a", file);
    rig.drain();
    assertThat(ids()).isEmpty();
    assertThat(rig.deadLetters())
        .singleElement()
        .extracting(DeadLetter::message)
        .asString()
        .contains("damaged");
  }
}
