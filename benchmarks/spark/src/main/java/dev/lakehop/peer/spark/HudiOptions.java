package dev.lakehop.peer.spark;

import dev.lakehop.pipeline.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The options of the plain job's Hudi writer.
 *
 * @param tuned false to give only what describes the table
 * @param drain whether the job ends, so that compaction must be inline to be counted
 */
record HudiOptions(boolean tuned, boolean drain) {
  private static final String MERGE_MEMORY = Long.toString(2L << 30);

  /** With the default of 1 GB or less, merging log files spills to disk. */
  static final Map<String, String> READING =
      Map.of(
          "hoodie.memory.compaction.max.size",
          MERGE_MEMORY,
          "hoodie.memory.merge.max.size",
          MERGE_MEMORY);

  Map<String, String> upsert(Write.Hudi table, List<String> key) {
    Map<String, String> options = common(table);
    options.put("hoodie.datasource.write.operation", "upsert");
    options.put("hoodie.datasource.write.recordkey.field", String.join(",", key));
    options.put("hoodie.table.ordering.fields", table.orderBy().orElseThrow());
    options.put("hoodie.compact.inline", Boolean.toString(drain));
    if (tuned) {
      int buckets = table.partitionBy().isEmpty() ? Session.CORES : 1;
      options.put("hoodie.index.type", "BUCKET");
      options.put("hoodie.bucket.index.num.buckets", Integer.toString(buckets));
      options.put(
          "hoodie.write.record.merge.custom.implementation.classes",
          "org.apache.hudi.DefaultSparkRecordMerger");
      options.put("hoodie.logfile.data.block.format", "parquet");
      options.put("hoodie.upsert.shuffle.parallelism", Integer.toString(Session.CORES));
      options.putAll(READING);
    }
    return options;
  }

  Map<String, String> append(Write.Hudi table) {
    Map<String, String> options = common(table);
    options.put("hoodie.datasource.write.operation", "bulk_insert");
    options.put("hoodie.bulkinsert.sort.mode", "NONE");
    return options;
  }

  private Map<String, String> common(Write.Hudi table) {
    Map<String, String> options = new HashMap<>();
    options.put("hoodie.table.name", table.path().lastSegment());
    options.put("hoodie.datasource.write.table.type", table.tableType().name());
    options.put(
        "hoodie.datasource.write.partitionpath.field", String.join(",", table.partitionBy()));
    // The timeline server listens on every interface, so it is off even among the defaults.
    options.put("hoodie.embed.timeline.server", "false");
    options.put("hoodie.write.markers.type", "DIRECT");
    if (tuned) {
      options.put("hoodie.metadata.enable", "false");
      options.put("hoodie.parquet.compression.codec", "snappy");
    }
    return options;
  }
}
