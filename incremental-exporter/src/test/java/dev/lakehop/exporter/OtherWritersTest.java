package dev.lakehop.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.streaming.stage.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.model.AWSDmsAvroPayload;
import org.apache.hudi.common.model.EventTimeAvroPayload;
import org.apache.hudi.common.model.HoodieAvroRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;

/**
 * Tables in the forms that Flink, Hudi Streamer and Hudi 0.14 leave, made with Hudi's own client.
 */
class OtherWritersTest extends ExportCase {
  private static final Schema ORDER =
      SchemaBuilder.record("orders")
          .fields()
          .requiredInt("id")
          .optionalString("status")
          .name("at")
          .type(LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG)))
          .noDefault()
          .endRecord();

  /** Flink writes only logs, and in changelog mode a delete is a row that says so. */
  @Test
  void aChangelogOfFlinkIsAppliedAlsoWhileACompactionIsPending() throws IOException {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(ForeignTable.spark().sparkContext());
    HoodieSparkEngineContext engine = new HoodieSparkEngineContext(spark);
    String path = folder.resolve("lake/orders").toString();
    HoodieTableMetaClient.newTableBuilder()
        .setTableType(MERGE_ON_READ)
        .setTableName("orders")
        .setTableVersion(6)
        .setTableCreateSchema(ORDER.toString())
        .setRecordKeyFields("id")
        .setOrderingFields("at")
        .setPayloadClass(EventTimeAvroPayload.class)
        .initTable(engine.getStorageConf(), path);
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withPath(path)
            .forTable("orders")
            .withSchema(ORDER.toString())
            .withWriteTableVersion(6)
            .withEmbeddedTimelineServerEnabled(false)
            .withAllowOperationMetadataField(true)
            .combineInput(false, false)
            .withProps(
                Map.of(
                    "hoodie.index.type", "INMEMORY",
                    "hoodie.metadata.enable", "false",
                    "hoodie.write.markers.type", "DIRECT",
                    "hoodie.compact.inline.max.delta.commits", "1"))
            .build();

    try (SparkRDDWriteClient<EventTimeAvroPayload> client =
        new SparkRDDWriteClient<>(engine, config)) {
      Consumer<List<HoodieRecord<EventTimeAvroPayload>>> checkpoint =
          rows -> {
            String instant = client.startCommit();
            client.commit(instant, client.upsert(spark.parallelize(rows, 1), instant));
          };
      checkpoint.accept(
          List.of(
              change(HoodieOperation.INSERT, 1, "new", 5),
              change(HoodieOperation.INSERT, 2, "new", 5),
              change(HoodieOperation.INSERT, 3, "new", 5)));
      assertThat(drained(m -> m.fields("id", "at")))
          .containsExactly(
              "1,1970-01-01T00:00:00.005Z",
              "2,1970-01-01T00:00:00.005Z",
              "3,1970-01-01T00:00:00.005Z");

      assertThat(client.scheduleCompaction(Option.empty()).isPresent()).isTrue();
      checkpoint.accept(
          List.of(
              change(HoodieOperation.UPDATE_AFTER, 1, "paid", 6),
              change(HoodieOperation.DELETE, 2, "new", 5),
              change(HoodieOperation.UPDATE_AFTER, 3, "stale", 4)));
    }

    assertThat(drained()).containsExactly("1:paid", "2:-");
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);
  }

  private static HoodieRecord<EventTimeAvroPayload> change(
      HoodieOperation kind, int id, String status, long at) {
    GenericRecord row =
        new GenericRecordBuilder(ORDER).set("id", id).set("status", status).set("at", at).build();
    return new HoodieAvroRecord<>(
        new HoodieKey("" + id, ""), new EventTimeAvroPayload(row, at), kind);
  }

  /**
   * Streamer's payloads mark a delete in a column, and it commits even when it has read nothing.
   */
  @Test
  void aTableOfHudiStreamerWithTheSettingsOfHudi014IsRead() throws IOException {
    ForeignTable table =
        new ForeignTable(
                folder,
                MERGE_ON_READ,
                "write.table.version",
                "6",
                "datasource.write.payload.class",
                AWSDmsAvroPayload.class.getName())
            .without("merge.mode");
    table.write(
        "upsert", ForeignTable.rows("1,n,new,1", "2,n,new,1").withColumn("Op", functions.lit("I")));
    rig.drain();
    table.write(
        "upsert",
        ForeignTable.rows("1,n,paid,2", "2,n,new,2")
            .withColumn("Op", functions.expr("if(id = 1, 'U', 'D')")));

    rig.write(
        "lake/orders/.hoodie/%s.deltacommit"
            .formatted(TimeBound.of(Instant.now()).digitsIn(ZoneOffset.UTC)),
        """
        {"partitionToWriteStats": {}, "compacted": false, "operationType": "UPSERT",
         "extraMetadata": {"schema": "\\"null\\"", "deltastreamer.checkpoint.key": "orders,0:4"}}
        """);
    Path settings = table.path.resolve(".hoodie/hoodie.properties");
    List<String> older = new ArrayList<>(Files.readAllLines(settings));
    older.removeIf(line ->
        line.matches(
            ".*(record\\.merge|initial\\.version|keygenerator|ordering|precombine|timeline\\.(history\\.)?path|table\\.format).*"));
    older.add("hoodie.table.keygenerator.class=org.apache.hudi.keygen.NonpartitionedKeyGenerator");
    older.add("hoodie.table.precombine.field=ts");
    Files.write(settings, older);

    assertThat(drained()).containsExactly("1:paid", "2:-");
  }
}
