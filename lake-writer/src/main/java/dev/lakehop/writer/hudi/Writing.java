package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.ParquetFormat;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.inventory.GroupId;
import java.io.Serializable;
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
  ParquetFormat.Writers writers() {
    return format.writers(
        staging.hadoop(), columns.inFiles(), Set.of(HoodieRecord.RECORD_KEY_METADATA_FIELD));
  }

  String baseName(GroupId group) {
    return FSUtils.makeBaseFileName(instant, "0-0-0", group.fileId(), ".parquet");
  }

  /** Several shards may each add a log to one group in one commit. */
  String logName(GroupId group, Shard shard) {
    return FSUtils.makeLogFileName(group.fileId(), ".log", instant, 1, shard.number() + "-0-0");
  }
}
