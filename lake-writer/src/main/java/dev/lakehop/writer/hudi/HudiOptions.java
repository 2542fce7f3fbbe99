package dev.lakehop.writer.hudi;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Write;
import dev.lakehop.writer.files.ParquetFormat;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * A stage's {@code options}. Each is either honoured or refused: none is silently ignored.
 *
 * @param logsPerGroup how many log files a file group gathers before it is compacted
 */
public record HudiOptions(
    String tableName,
    Optional<String> database,
    ParquetFormat format,
    int logsPerGroup,
    boolean cleans,
    int commitsRetained,
    Duration timeRetained,
    int leastActiveCommits,
    int mostActiveCommits) {
  private static final String WORKS = "docs/lake-writer.md lists the options that work";

  /** What the writer does anyway, and so may be asked for. */
  private static final Pattern AS_IT_IS =
      Pattern.compile(
          "(?i)hoodie\\.((metadata\\.enable|datasource\\.(hive_sync|meta\\.sync)\\.enable"
              + "|compact\\.inline|clustering\\.(inline|async\\.enabled)|table\\.cdc\\.enabled"
              + "|embed\\.timeline\\.server)=false"
              + "|(populate\\.meta\\.fields|clean\\.async(\\.enabled)?|archive\\.(async|automatic)"
              + "|datasource\\.write\\.(hive_style_partitioning|partitionpath\\.urlencode)"
              + "|datasource\\.compaction\\.async\\.enable|combine\\.before\\.upsert)=true"
              + "|clean(er)?\\.policy=keep_latest_(commits|by_hours)"
              + "|table\\.timeline\\.timezone=utc|logfile\\.data\\.block\\.format=parquet)");

  private static final List<Map.Entry<String, String>> REASONS =
      List.of(
          Map.entry("sync", "catalogs are not synced. Run Hudi's sync tool on the table"),
          Map.entry("recordkey|keygenerator", "the key is set by \"key\""),
          Map.entry(
              "precombine|ordering|payload|merge|combine", "\"order_by\" decides which row wins"),
          Map.entry("partition", "partitions are set by \"partition_by\""),
          Map.entry("table\\.type", "the type is set by \"table_type\""),
          Map.entry("operation", "a table with a key is upserted, and one without is appended to"),
          Map.entry("index|metadata", "the writer keeps its own index, and no metadata table"),
          Map.entry("lock|concurrency", "the table has one writer, which fences any other"),
          Map.entry("cdc", "an export with \"format: debezium\" gives every change without it"));

  /**
   * Reads the options; a Parquet table has none.
   *
   * @throws InvalidPipeline for an option that would be ignored, or would break a promise
   */
  public static HudiOptions of(Write stage) {
    Given given = new Given(stage);
    ParquetFormat usual = ParquetFormat.DEFAULT;
    int retained = given.number("clean(er)?.commits.retained", 10);
    int least = given.number("keep.min.commits", retained + 2);
    HudiOptions options =
        new HudiOptions(
            given
                .name("table.name|datasource.write.table.name")
                .orElse(stage.to().path().lastSegment().replaceAll("\\W", "_")),
            given.name("database.name"),
            new ParquetFormat(
                given
                    .choice("parquet.compression.codec", "zstd|snappy|gzip|uncompressed")
                    .map(CompressionCodecName::fromConf)
                    .orElse(usual.codec()),
                given.number("parquet.max.file.size", (int) usual.fileBytes()),
                given.number("parquet.block.size", (int) usual.rowGroupBytes()),
                given.number("parquet.page.size", usual.pageBytes()),
                given.flag("parquet.dictionary.enabled"),
                true),
            given.number("compact.inline.max.delta.commits", 16),
            given.flag("clean.automatic"),
            retained,
            Duration.ofHours(given.number("clean(er)?.hours.retained", 0)),
            least,
            Math.max(least + 1, given.number("keep.max.commits", least + 8)));
    given.refuseTheRest();
    return options;
  }

  /** The options that have not yet been understood. */
  private static final class Given {
    private final Write stage;
    private final Map<String, String> left;

    Given(Write stage) {
      this.stage = stage;
      left = new LinkedHashMap<>(stage.to() instanceof Write.Hudi hudi ? hudi.options() : Map.of());
    }

    Optional<String> take(String names, String values, String expected) {
      List<String> keys =
          left.keySet().stream()
              .filter(key -> key.matches("hoodie\\.(" + names.replace(".", "\\.") + ")"))
              .toList();
      Optional<String> value = keys.stream().findFirst().map(left::get);
      for (String key : keys) {
        if (!requireNonNull(left.remove(key)).matches("(?i)" + values)) {
          throw mistake(key, "must be " + expected);
        }
      }
      return value;
    }

    Optional<String> choice(String names, String choices) {
      return take(names, choices, "one of " + choices.replace("|", ", "));
    }

    Optional<String> name(String names) {
      return take(names, "\\w+", "letters, digits and underscores");
    }

    boolean flag(String names) {
      return choice(names, "true|false").map(Boolean::valueOf).orElse(true);
    }

    int number(String names, int usual) {
      return take(names, "[1-9]\\d{0,8}|1\\d{9}", "a whole number from 1 to 1999999999")
          .map(Integer::valueOf)
          .orElse(usual);
    }

    void refuseTheRest() {
      left.forEach(
          (key, value) -> {
            if (!AS_IT_IS.matcher(key + "=" + value).matches()) {
              throw mistake(
                  key,
                  "is refused: "
                      + REASONS.stream()
                          .filter(reason -> Pattern.compile(reason.getKey()).matcher(key).find())
                          .map(Map.Entry::getValue)
                          .findFirst()
                          .orElse("it would have no effect. " + WORKS));
            }
          });
    }

    private InvalidPipeline mistake(String key, String cause) {
      return stage.mistake("to.options", "option \"%s\" %s".formatted(key, cause));
    }
  }
}
