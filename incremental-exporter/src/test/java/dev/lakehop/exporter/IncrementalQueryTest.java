package dev.lakehop.exporter;

import static dev.lakehop.exporter.ForeignTable.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.lake.changes.HudiChanges;
import dev.lakehop.lake.sql.LakeSql;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.pipeline.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The queries for people, from Java and in SQL, which share the exporter's implementation. */
class IncrementalQueryTest {
  @TempDir static Path folder;
  private static ForeignTable table;
  private static List<Commit> commits;

  @BeforeAll
  static void write() {
    table =
        new ForeignTable(
                folder,
                ExportCase.MERGE_ON_READ,
                "datasource.write.hive_style_partitioning",
                "true")
            .partitioned();
    table.upsert("1,n,new,5", "2,n,new,5", "3,s,new,5");
    table.upsert("1,n,shipped,6", "3,s,stale,1", "4,s,new,1");
    table.delete("2,n,new,5");
    commits = table.commits();
  }

  private static HudiChanges changes() {
    return HudiChanges.of(ForeignTable.spark(), table.path.toString()).columns("id", "status");
  }

  private static List<String> sql(Path path, String options, String query) {
    String view =
        """
        CREATE TEMPORARY VIEW v USING org.apache.hudi OPTIONS (path = '%s', -- the table; no other
          hoodie.datasource.query.type = 'incremental',
          hoodie.datasource.query.incremental.format = 'latest_state' %s);
        """
            .formatted(path, options);
    return texts(new LakeSql(ForeignTable.spark().newSession()).run(view + query));
  }

  private static List<String> idsWhere(String condition) {
    return sql(
        table.path,
        "",
        "SELECT id FROM v WHERE %s ORDER BY id;"
            .formatted(condition.replace("#", "`_hoodie_commit_time`")));
  }

  @Test
  void changesHaveDeletesAndNoLosers() {
    String first = commits.get(0).completed();
    assertThat(texts(changes().since(first).read()))
        .containsExactlyInAnyOrder("1,shipped,upsert", "2,new,delete", "4,new,upsert");
    assertThat(texts(changes().until(first).read()))
        .containsExactlyInAnyOrder("1,new,upsert", "2,new,upsert", "3,new,upsert");
    assertThat(texts(changes().since("2024-01-01").where("status = 'new' AND region = 'n'").read()))
        .containsExactly("2,new,delete");
    assertThat(texts(changes().until("20240101").read())).isEmpty();
  }

  @Test
  void whatIsPrunedIsNotRead(@TempDir Path copy) throws IOException {
    FileUtils.copyDirectory(table.path.toFile(), copy.toFile());
    FileUtils.deleteDirectory(copy.resolve("region=s").toFile());
    HudiChanges damaged =
        HudiChanges.of(ForeignTable.spark(), copy.toString())
            .columns("id")
            .since(commits.get(0).completed());

    assertThat(texts(damaged.where("upper(region) BETWEEN 'M' AND 'O'").read()))
        .containsExactlyInAnyOrder("1,upsert", "2,delete");
    assertThatThrownBy(damaged::read)
        .isInstanceOf(HistoryGone.class)
        .hasMessageContaining("region=s");
    assertThat(sql(copy, "", "SELECT id FROM v WHERE region = 'n'")).containsExactly("1");

    FileUtils.copyDirectory(table.path.toFile(), copy.toFile());
    try (Stream<Path> files = Files.list(copy.resolve("region=s"))) {
      for (Path file : files.filter(f -> f.toString().endsWith(".parquet")).toList()) {
        Files.writeString(file, "not Parquet");
      }
    }
    assertThat(
            sql(
                copy,
                "",
                "SELECT id FROM v WHERE _hoodie_commit_time > '%s'"
                    .formatted(commits.get(1).instant())))
        .isEmpty();
    assertThat(sql(copy, "", "SELECT id FROM v WHERE _hoodie_commit_time <= '2024-01-02'"))
        .isEmpty();
  }

  @Test
  void everySpellingOfATimeMeansTheSame() {
    String instant = commits.get(0).instant();
    Instant moment = TimeBound.parse(instant).in(ZoneOffset.UTC);
    for (String bound :
        List.of(
            "'" + instant + "'",
            instant,
            "'" + moment + "'",
            "'" + moment.atOffset(ZoneOffset.ofHours(9)) + "'",
            "TIMESTAMP '" + moment + "'",
            "to_timestamp('" + moment + "')")) {
      assertThat(idsWhere("# > " + bound)).as(bound).containsExactly("1", "4");
    }
    assertThat(idsWhere(instant + " >= #")).containsExactly("3");
    assertThat(
            idsWhere(
                "# BETWEEN DATE '2024-01-01' AND '%s 23:59:59.999'"
                    .formatted(LocalDate.ofInstant(Instant.now(), ZoneOffset.UTC))))
        .hasSize(3);
    assertThat(idsWhere("id IN (SELECT id FROM v WHERE # <= '2024-01-01')")).isEmpty();
  }

  @Test
  void anythingElseIsRefusedByName() {
    assertThatThrownBy(() -> idsWhere("# > '202401'"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("\"202401\"");
    assertThatThrownBy(() -> changes().since("20241301"))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("20241301");
    assertThatThrownBy(() ->
            sql(table.path, ", hoodie.datasource.read.begin.instanttime = 'yesterday'", "SELECT 1"))
        .hasMessageContainingAll("begin.instanttime", "yesterday");
    assertThatThrownBy(() -> changes().since("20250101").until("20240101").read())
        .hasMessageContaining("after it ends");
  }

  @Test
  void theViewTakesBoundsAsOptionsAndCanBeJoined() {
    String bounds =
        ", hoodie.datasource.read.begin.instanttime = '%s', hoodie.datasource.read.end.instanttime = '%s'";
    assertThat(
            sql(
                table.path,
                bounds.formatted("earliest", commits.get(0).completed()),
                "SELECT count(*) FROM v WHERE status = 'new'"))
        .containsExactly("3");
    assertThat(
            sql(
                table.path,
                bounds.formatted(commits.get(0).completed(), "2099-01-01"),
                "SELECT id, name FROM v JOIN VALUES ('n', 'a;b'), ('s', 'south') AS r(region, name) USING (region)"))
        .containsExactlyInAnyOrder("1,a;b", "4,south");
  }

  @Test
  void aTimelineInLocalTimeIsReadInItsWritersZone(@TempDir Path copy) throws IOException {
    FileUtils.copyDirectory(table.path.toFile(), copy.toFile());
    Duration ahead = Duration.ofHours(9);
    try (Stream<Path> files = Files.list(copy.resolve(".hoodie/timeline"))) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(
            file, FileTime.from(Files.getLastModifiedTime(file).toInstant().minus(ahead)));
      }
    }
    Instant second = TimeBound.parse(commits.get(1).completed()).in(ZoneOffset.UTC).minus(ahead);
    assertOnlyTheDeleteIsAfter(second, copy);

    LocalDateTime local = TimeBound.parse(commits.get(0).instant()).local();
    for (String time :
        List.of(
            "'%s'".formatted(local.toInstant(ZoneOffset.ofHours(9))),
            "TIMESTAMP '%s'".formatted(local),
            "CAST('%s' AS TIMESTAMP) + INTERVAL 0 SECONDS".formatted(local))) {
      String query =
          """
          CREATE TABLE IF NOT EXISTS copied USING hudi LOCATION '%2$s';
          SELECT id FROM v WHERE _hoodie_commit_time > %1$s
          UNION ALL SELECT id FROM copied WHERE _hoodie_commit_time > %1$s
          """
              .formatted(time, copy);
      assertThat(sql(copy, "", query)).as(time).containsExactlyInAnyOrder("1", "4", "1", "4");
    }
  }

  private static void assertOnlyTheDeleteIsAfter(Instant time, Path copy) {
    assertThat(
            texts(
                HudiChanges.of(ForeignTable.spark(), copy.toString())
                    .columns("id")
                    .since(time)
                    .read()))
        .containsExactly("2,delete");
  }

  @Test
  void aCopyIsNotTakenToBeFromAnotherZone(@TempDir Path copy) throws IOException {
    FileUtils.copyDirectory(table.path.toFile(), copy.toFile());
    String last = commits.get(2).completed();
    Instant lastMoment = TimeBound.parse(last).in(ZoneOffset.UTC);
    Instant second = TimeBound.parse(commits.get(1).completed()).in(ZoneOffset.UTC);
    // Each pair is the delay of the last commit's file, and of all others, in minutes.
    for (int[] delays : new int[][] {{180, 172}, {15, 15}}) {
      try (Stream<Path> files = Files.list(copy.resolve(".hoodie/timeline"))) {
        for (Path file : files.toList()) {
          int delay = delays[file.getFileName().toString().contains("_" + last) ? 0 : 1];
          Files.setLastModifiedTime(
              file, FileTime.from(lastMoment.plus(Duration.ofMinutes(delay))));
        }
      }
      assertOnlyTheDeleteIsAfter(second, copy);
    }
  }

  @Test
  void timesAreAlsoReadBesideMaxAndInAStatementThatWrites(@TempDir Path out) {
    String third = TimeBound.parse(commits.get(2).instant()).in(ZoneOffset.UTC).toString();
    assertThat(
            sql(
                table.path,
                "",
                "SELECT region FROM v GROUP BY region HAVING max(_hoodie_commit_time) < '%s'"
                    .formatted(third)))
        .containsExactlyInAnyOrder("n", "s");
    assertThat(idsWhere("(SELECT min(#) FROM v) < '%s'".formatted(third))).hasSize(3);
    Path rows = out.resolve("rows");
    sql(
        table.path,
        "",
        "INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT id FROM v WHERE _hoodie_commit_time < '%s'"
            .formatted(rows, third));
    assertThat(texts(ForeignTable.spark().read().parquet(rows.toString())))
        .containsExactlyInAnyOrder("1", "3", "4");
    assertThat(
            sql(
                table.path,
                "",
                "CREATE TEMPORARY VIEW w AS SELECT id, _hoodie_commit_time AS t FROM v; SHOW VIEWS; EXPLAIN SELECT * FROM w WHERE id = 1; SELECT id FROM w WHERE t < '%s'"
                    .formatted(third)))
        .hasSize(3);
  }

  @Test
  void anOptionThatWouldBePassedOverIsRefused() {
    for (String option : List.of("as.of.instant", "hoodie.datasource.read.incr.path.glob")) {
      assertThatThrownBy(() -> sql(table.path, ", '%s' = '20240101'".formatted(option), "SELECT 1"))
          .isInstanceOf(UsageException.class)
          .hasMessageContaining(option);
    }
    String snapshot =
        "CREATE TEMPORARY VIEW v USING hudi OPTIONS (path '%s', hoodie.datasource.read.begin.instanttime '20990101')"
            .formatted(table.path);
    assertThatThrownBy(() -> new LakeSql(ForeignTable.spark().newSession()).run(snapshot))
        .hasMessageContainingAll("begin.instanttime", "'incremental'");
  }

  @Test
  void hudisTableFunctionReadsTimesAsTheViewDoes() {
    Instant first = TimeBound.parse(commits.get(0).completed()).in(ZoneOffset.UTC);
    String query =
        "WITH c AS (SELECT * FROM hudi_table_changes('%s', 'latest_state', %s)) SELECT id FROM c";

    assertThat(sql(table.path, "", query.formatted(table.path, "'" + first + "'")))
        .containsExactlyInAnyOrder("1", "4");
    assertThat(sql(table.path, "", query.formatted("v", "'earliest', TIMESTAMP '" + first + "'")))
        .containsExactlyInAnyOrder("1", "2", "3");
    assertThatThrownBy(() -> sql(table.path, "", query.formatted(table.path, "'202401'")))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("202401");
  }
}
