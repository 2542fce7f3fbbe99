package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.lake.table.ParquetRows;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.lake.table.TableFile;
import dev.lakehop.testkit.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random histories, each compared with a map that follows the promises to the letter. */
class AgainstAMapTest extends LakeTest {
  private static final int KEYS = 40;

  /** The last winner of a key; with no row, a remembered delete. */
  private record Winner(int at, Optional<String> row) {}

  private final Map<Long, Winner> model = new HashMap<>();
  private int serial;

  @ParameterizedTest
  @CsvSource({"1, merge_on_read, region", "2, merge_on_read, ''", "3, copy_on_write, region"})
  void theTableAndItsCommitsFollowUpsertsDeletesMovesRestartsAndCompactions(
      long seed, String type, String partitionBy) {
    pipeline(
        ORDERS,
        "id",
        ("hudi: lake, order_by: at, delete_when: \"status = 'gone'\", table_type: %s,"
                + " partition_by: [%s], options: {hoodie.compact.inline.max.delta.commits: 3,"
                + " hoodie.clean.commits.retained: 6, hoodie.keep.max.commits: 9}")
            .formatted(type, partitionBy),
        "max_rows_per_batch: 30");
    Random random = new Random(seed);
    Map<String, String> fromCommits = new HashMap<>();
    String cursor = "";
    for (int round = 0; round < 5; round++) {
      rig.produce("$in", Stream.generate(() -> next(random)).limit(70).toList());
      if (random.nextInt(3) == 0) {
        rig.crashAfterOutput("store");
      }
      rig.drain();
      if (round == 2) {
        loseLedger();
      }

      List<String> expected = model.values().stream().flatMap(w -> w.row().stream()).toList();
      assertThat(rows("id", "region", "amount")).containsExactlyInAnyOrderElementsOf(expected);
      cursor = applyCommits(cursor, fromCommits);
      assertThat(fromCommits.values()).containsExactlyInAnyOrderElementsOf(expected);
    }
    assertThat(files(".hoodie/timeline/history/.*parquet")).isNotEmpty();
    assertThat(faults()).isEmpty();
  }

  private Message next(Random random) {
    long id = random.nextInt(KEYS);
    if (random.nextInt(8) == 0) {
      model.remove(id);
      return erase(id);
    }
    int at = serial++ / 50 + random.nextInt(4);
    String region = "r" + random.nextInt(11);
    boolean gone = random.nextInt(5) == 0;
    Winner now = new Winner(at, Optional.of(id + "," + region + "," + serial).filter(row -> !gone));
    model.merge(id, now, (old, later) -> later.at() >= old.at() ? later : old);
    return order(id, at, region, gone ? "gone" : "new", serial);
  }

  /** Applies the commits after the cursor as an exporter would, from their change files alone. */
  private String applyCommits(String cursor, Map<String, String> rows) {
    HoodieTableMetaClient client = client();
    String last = cursor;
    for (HoodieInstant instant :
        client
            .getCommitsTimeline()
            .filterCompletedInstants()
            .getInstantsOrderedByCompletionTime()
            .toList()) {
      if (instant.getCompletionTime().compareTo(cursor) > 0) {
        OwnCommit commit = OwnCommit.of(OwnCommit.metadata(client, instant)).orElseThrow();
        List<String> changed = new ArrayList<>();
        commit.changeFiles().forEach(file -> apply(file, commit.columns(), rows, changed));
        assertThat(changed).doesNotHaveDuplicates().hasSize((int) commit.changes());
        assertThat(rows).hasSize((int) commit.rows());
        last = instant.getCompletionTime();
      }
    }
    return last;
  }

  private void apply(
      String path, TableColumns columns, Map<String, String> rows, List<String> changed) {
    Configuration hadoop = rig.spark().sparkContext().hadoopConfiguration();
    TableFile file =
        TableFile.open(hadoop, new org.apache.hadoop.fs.Path("file:" + lake() + "/" + path));
    for (UTF8String key : file.deleted()) {
      assertThat(rows.remove(key.toString())).isNotNull();
      changed.add(key.toString());
    }
    try (ParquetRows written = new ParquetRows(hadoop, file, columns.inFiles())) {
      written.forEachRemaining(row -> {
        rows.put(row.getString(2), row.getLong(5) + "," + row.getString(6) + "," + row.getInt(8));
        changed.add(row.getString(2));
      });
    }
  }
}
