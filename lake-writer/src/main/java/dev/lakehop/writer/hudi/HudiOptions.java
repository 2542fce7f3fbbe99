package dev.lakehop.writer.hudi;

import dev.lakehop.pipeline.Write;
import dev.lakehop.writer.files.ParquetFormat;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * A stage's {@code options}. Each takes effect or is refused: none is silently ignored.
 *
 * @param forHudi passed as they are to Hudi's planner of cleanings and its writer of history
 * @param forCommits entries for the metadata of each commit
 */
public record HudiOptions(
    String tableName,
    Optional<String> database,
    ParquetFormat format,
    Compacting compacting,
    Retention retention,
    Map<String, String> forHudi,
    Map<String, String> forCommits) {

  /**
   * When a file group is compacted.
   *
   * @param inline whether batches wait for it
   */
  record Compacting(int logsPerGroup, Duration oldestLog, boolean inline) {}

  /**
   * What cleaning and archiving keep.
   *
   * @param inline whether batches wait for them
   */
  record Retention(
      boolean cleans,
      int commits,
      Duration time,
      int leastActive,
      int mostActive,
      boolean inline) {}

  /**
   * Reads the options; a Parquet table has none.
   *
   * @throws InvalidPipeline for an option that would be ignored, or would break a promise
   */
  public static HudiOptions of(Write stage) {
    GivenOptions given = new GivenOptions(stage);
    Map<String, String> forHudi =
        new HashMap<>(
            given.numbers(
                "hoodie.(clean.(trigger.)?max.commits|clean(er)?.parallelism|timeline.compaction.batch.size)"));
    forHudi.putAll(given.flags("hoodie.(clean.incremental.enabled|cleaner.incremental.mode)"));
    HudiOptions options =
        new HudiOptions(
            given
                .name("table.name|datasource.write.table.name")
                .orElse(stage.to().path().lastSegment().replaceAll("\\W", "_")),
            given.name("database.name"),
            format(given),
            new Compacting(
                given.number("compact.inline.max.delta.commits", 16),
                // Readers look the commit of each log up, which is slow once it lies deep in the
                // archive.
                Duration.ofSeconds(given.number("compact.inline.max.delta.seconds", 1800)),
                given.flag("compact.inline", false)),
            retention(given),
            forHudi,
            given.texts("_\\S*"));
    given.refuseTheRest();
    return options;
  }

  private static ParquetFormat format(GivenOptions given) {
    ParquetFormat usual = ParquetFormat.DEFAULT;
    Map<String, String> forParquet =
        new HashMap<>(
            given.numbers(
                "parquet.(compression.codec.zstd.level|page.row.count.limit|bloom.filter.expected.ndv#\\S+)"));
    forParquet.putAll(given.flags("parquet.bloom.filter.enabled#\\S+"));
    int full = given.number("parquet.max.file.size", (int) usual.fileBytes());
    return new ParquetFormat(
        given
            .choice("parquet.compression.codec", "zstd|snappy|gzip|uncompressed")
            .map(CompressionCodecName::fromConf)
            .orElse(usual.codec()),
        Math.min(full, given.number("parquet.small.file.limit", full)),
        given.number("parquet.block.size", (int) usual.rowGroupBytes()),
        given.number("parquet.page.size", usual.pageBytes()),
        given.flag("parquet.dictionary.enabled", true),
        true,
        forParquet);
  }

  private static Retention retention(GivenOptions given) {
    int commits = given.number("clean(er)?.commits.retained", 10);
    int least = given.number("keep.min.commits", commits + 2);
    return new Retention(
        given.flag("clean.automatic", true),
        commits,
        Duration.ofHours(given.number("clean(er)?.hours.retained", 0)),
        least,
        Math.max(least + 1, given.number("keep.max.commits", least + 8)),
        !given.flag("clean.async(.enabled)?|archive.async", true));
  }
}
