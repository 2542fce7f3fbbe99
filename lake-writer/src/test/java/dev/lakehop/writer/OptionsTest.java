package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.lake.table.OwnCommit;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.Test;

class OptionsTest extends LakeTest {
  @Test
  void optionsReachParquetAndTheCommitsAndMayRepeatWhatTheStageSays() throws IOException {
    orders(
        "key: [id], order_by: at, options: {'parquet.bloom.filter.enabled#region': true, _team: shop,"
            + " hoodie.datasource.write.recordkey.field: id, hoodie.datasource.write.precombine.field: at,"
            + " hoodie.datasource.write.table.type: MERGE_ON_READ, hoodie.datasource.write.operation: upsert}");
    send(order(1, 1, 1));
    HoodieInstant last = client().getCommitsTimeline().lastInstant().get();
    assertThat(OwnCommit.metadata(client(), last).getMetadata("_team")).isEqualTo("shop");
    var file = new org.apache.hadoop.fs.Path(files("[^/]*parquet").get(0).toUri());
    try (var reader = ParquetFileReader.open(HadoopInputFile.fromPath(file, new Configuration()))) {
      assertThat(reader.getRowGroups().get(0).getColumns())
          .filteredOn(column -> column.getBloomFilterOffset() > 0)
          .extracting(column -> column.getPath().toDotString())
          .containsExactly("region");
    }
  }

  @Test
  void hudiReadsEveryArchivedCommitAfterTheHistorysFilesAreMerged() {
    pipeline(
        ORDERS,
        "id",
        "hudi: lake, options: {hoodie.clean.commits.retained: 1, hoodie.keep.max.commits: 4, hoodie.timeline.compaction.batch.size: 2,"
            + " hoodie.compact.inline: true, hoodie.compact.inline.max.delta.commits: 2}",
        "max_rows_per_batch: 1");
    for (int round = 0; round < 5; round++) {
      send(order(1, 1, 1), order(1, 1, 2), order(1, 1, 3), order(1, 1, round));
    }
    assertThat(files(".*/history/.*_1.parquet")).isNotEmpty();
    assertThat(files(".*/history/manifest.*")).hasSize(3);
    assertThat(
            Stream.of(client().getArchivedTimeline(), client().getActiveTimeline())
                .flatMap(timeline -> timeline.getInstants().stream())
                .filter(instant -> instant.getAction().equals("deltacommit")))
        .doesNotHaveDuplicates()
        .hasSize(21);
    assertThat(client().getActiveTimeline().getCleanerTimeline().getInstants())
        .isNotEmpty()
        .allMatch(HoodieInstant::isCompleted);
    assertThat(rows("amount")).containsExactly("4");
    assertThat(faults()).isEmpty();
  }
}
