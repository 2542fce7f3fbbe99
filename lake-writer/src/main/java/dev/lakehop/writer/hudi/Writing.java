package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.ParquetFormat;
import dev.lakehop.writer.files.ParquetSchema;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.inventory.GroupId;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieRecord;

/**
 * What all the tasks of one Hudi instant know.
 *
 * @param avro the schema of the files, meta columns included
 */
record Writing(
    Staging staging, String instant, TableColumns columns, String avro, ParquetFormat format)
    implements Serializable {
  ParquetSchema schema() {
    return new ParquetSchema(
        staging.hadoop(),
        format,
        TableColumns.META,
        columns.stored(),
        Set.of(HoodieRecord.RECORD_KEY_METADATA_FIELD));
  }

  /** The meta columns that are the same in all of a file. No reader needs a sequence number. */
  static Map<Integer, Optional<String>> constants(GroupId group, String fileName) {
    return new HashMap<>(
        Map.of(
            HoodieRecord.COMMIT_SEQNO_METADATA_FIELD_ORD, Optional.empty(),
            HoodieRecord.PARTITION_PATH_META_FIELD_ORD, Optional.of(group.folder()),
            HoodieRecord.FILENAME_META_FIELD_ORD, Optional.of(fileName)));
  }

  String baseName(GroupId group) {
    return FSUtils.makeBaseFileName(instant, "0-0-0", group.fileId(), ".parquet");
  }

  /** Several shards may each add a log to one group in one commit. */
  String logName(GroupId group, Shard shard) {
    return FSUtils.makeLogFileName(group.fileId(), ".log", instant, 1, shard.number() + "-0-0");
  }
}
