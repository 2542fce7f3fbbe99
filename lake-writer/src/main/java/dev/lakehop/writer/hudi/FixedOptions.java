package dev.lakehop.writer.hudi;

import dev.lakehop.pipeline.Write;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hudi's properties whose values the writer's promises, or the stage's other keys, have settled.
 */
final class FixedOptions {
  /** What the writer does anyway. */
  private static final Pattern AS_IT_IS =
      Pattern.compile(
          "(?i)hoodie\\.((metadata\\.enable|datasource\\.(hive_sync|meta\\.sync)\\.enable"
              + "|clustering\\.(inline|async\\.enabled)|table\\.cdc\\.enabled|archive\\.beyond\\.savepoint"
              + "|datasource\\.write\\.drop\\.partition\\.columns|embed\\.timeline\\.server)=false"
              + "|(populate\\.meta\\.fields|archive\\.automatic"
              + "|datasource\\.write\\.(hive_style_partitioning|partitionpath\\.urlencode)"
              + "|datasource\\.compaction\\.async\\.enable|combine\\.before\\.upsert)=true"
              + "|clean(er)?\\.policy=keep_latest_(commits|by_hours)"
              + "|(clean|compact\\.inline)\\.trigger\\.strategy=num_commits|write\\.concurrency\\.mode=single_writer"
              + "|parquet\\.outputtimestamptype=timestamp_micros|table\\.timeline\\.timezone=utc"
              + "|(logfile\\.data\\.block|(table\\.)?base\\.file)\\.format=parquet)");

  private static final List<Map.Entry<String, String>> REASONS =
      List.of(
          Map.entry("[._]sync", "catalogs are not synced. Run Hudi's sync tool on the table"),
          Map.entry("recordkey|keygenerator", "the key is set by \"key\""),
          Map.entry(
              "precombine|ordering|payload|merge|combine", "\"order_by\" decides which row wins"),
          Map.entry("partition", "partitions are set by \"partition_by\""),
          Map.entry("table\\.type", "the type is set by \"table_type\""),
          Map.entry("operation", "a table with a key is upserted, and one without is appended to"),
          Map.entry("index|metadata", "the writer keeps its own index, and no metadata table"),
          Map.entry("\\.lock|concurrency", "the table has one writer, which fences any other"),
          Map.entry("cdc", "an export with \"format: debezium\" gives every change without it"),
          Map.entry(
              "fileversions|clean(er)?\\.policy$",
              "it could remove files that an export has yet to send"),
          Map.entry("cluster", "small files are merged without clustering"),
          Map.entry("parallelism", "the number of tasks follows the cores and the table's size"));

  private FixedOptions() {}

  /** Whether the option asks for just what the stage does. */
  static boolean agree(Write.Hudi table, String key, String value) {
    List<String> names =
        Stream.of(value.split(",", -1)).map(String::strip).filter(name -> !name.isEmpty()).toList();
    return switch (key) {
      case "hoodie.datasource.write.recordkey.field", "hoodie.table.recordkey.fields" ->
          table.key().equals(Optional.of(names));
      case "hoodie.datasource.write.precombine.field", "hoodie.table.ordering.fields" ->
          table.orderBy().stream().toList().equals(names);
      case "hoodie.datasource.write.partitionpath.field", "hoodie.table.partition.fields" ->
          table.partitionBy().equals(names);
      case "hoodie.datasource.write.table.type", "hoodie.table.type" ->
          table.tableType().name().equalsIgnoreCase(value);
      case "hoodie.datasource.write.operation" ->
          table
              .key()
              .filter(columns ->
                  columns.isEmpty()
                      ? value.matches("(?i)(bulk_)?insert")
                      : value.equalsIgnoreCase("upsert"))
              .isPresent();
      default -> AS_IT_IS.matcher(key + "=" + value).matches();
    };
  }

  static String reason(String key) {
    return REASONS.stream()
        .filter(reason -> Pattern.compile(reason.getKey()).matcher(key).find())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("it would have no effect. docs/lake-writer.md lists the options that work");
  }
}
