package dev.lakehop.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.stage.Finding;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Rows that Hudi allows although they break the rules of a table. */
class OddRowsTest extends ExportCase {
  @Test
  void aKeyThatInsertsLeftTwiceStaysUntilItsLastRowIsGone() {
    ForeignTable table = new ForeignTable(folder, COPY_ON_WRITE);
    table.write("bulk_insert", ForeignTable.rows("1,n,first,1", "2,n,new,1"));
    rig.drain();
    table.write("bulk_insert", ForeignTable.rows("1,n,second,1"));
    assertThat(drained()).containsExactly("1:second");
    assertThat(audit().verdict()).isEqualTo(Finding.Verdict.CONFIRMED);

    SparkSession spark = ForeignTable.spark().newSession();
    String name = rig.named("$orders");
    spark.sql("SET hoodie.metadata.enable = false");
    spark.sql("CREATE TABLE %s USING hudi LOCATION '%s'".formatted(name, table.path));
    spark.sql("DELETE FROM %s WHERE status = 'second'".formatted(name));

    assertThat(drained()).containsExactly("1:first");
    assertThat(applied()).containsExactlyInAnyOrderElementsOf(table.snapshot());
  }

  @Test
  void soDoesAChosenKeyThatRowsOfOneFileAndOfSeveralPartitionsShare() {
    export(", key: [status]");
    ForeignTable table = new ForeignTable(folder, MERGE_ON_READ).partitioned();
    table.upsert("1,n,same,1", "2,n,same,1");
    rig.drain();

    table.delete("2,n,same,1");
    rig.drain();
    assertThat(applied()).containsExactly("1,n,same,1");

    table.upsert("3,s,same,1");
    rig.drain();
    table.upsert("3,s,other,2");
    rig.drain();
    assertThat(applied()).containsExactlyInAnyOrder("1,n,same,1", "3,s,other,2");
  }

  @Test
  void aRowThatAGlobalIndexLeftInItsOldPartitionIsWhatSparkShows() {
    export(", key: [id], where: \"region = 'n'\"");
    ForeignTable table =
        new ForeignTable(folder, COPY_ON_WRITE)
            .global()
            .set("simple.index.update.partition.path", "false");
    table.upsert("1,n,new,1", "2,s,new,1");
    table.upsert("1,s,left,2", "2,n,came,2");

    rig.drain();

    assertThat(table.snapshot()).containsExactlyInAnyOrder("1,n,left,2", "2,s,came,2");
    assertThat(applied()).containsExactly("1,n,left,2");
  }
}
