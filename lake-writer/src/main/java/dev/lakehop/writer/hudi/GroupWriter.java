package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.Fanout;
import dev.lakehop.writer.files.ParquetFormat;
import dev.lakehop.writer.index.GroupChange;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.GroupId;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.inventory.Tally;
import java.io.IOException;
import java.util.function.IntFunction;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes one shard's change of one file group: a base file if the group is new, or else a log. */
final class GroupWriter implements Fanout.Target {
  private final Writing writing;
  private final ParquetFormat.Writers writers;
  private final GroupChange change;
  private final IntFunction<UTF8String> keys;
  private final String name;
  private final String staged;
  private final InternalRow meta = new GenericInternalRow(TableColumns.META.size());
  private final JoinedRow whole = new JoinedRow();
  private @Nullable RowFile file;
  private long bytes;

  GroupWriter(
      Writing writing,
      ParquetFormat.Writers writers,
      Shard shard,
      GroupChange change,
      IntFunction<UTF8String> keys) {
    this.writing = writing;
    this.writers = writers;
    this.change = change;
    this.keys = keys;
    GroupId group = change.group();
    name = change.fresh() ? writing.baseName(group) : writing.logName(group, shard);
    staged = writing.staging().newFile();
    meta.update(
        HoodieRecord.COMMIT_TIME_METADATA_FIELD_ORD, UTF8String.fromString(writing.instant()));
    meta.update(HoodieRecord.PARTITION_PATH_META_FIELD_ORD, UTF8String.fromString(group.folder()));
    meta.update(
        HoodieRecord.FILENAME_META_FIELD_ORD,
        UTF8String.fromString(change.fresh() ? name : group.fileId()));
  }

  @Override
  public int rows() {
    return (int) (change.tally().added() + change.tally().updated());
  }

  @Override
  public void write(UnsafeRow row, int put) throws IOException {
    meta.update(HoodieRecord.RECORD_KEY_META_FIELD_ORD, keys.apply(put));
    file().write(whole.apply(meta, row));
  }

  private RowFile file() throws IOException {
    if (file == null) {
      file =
          change.fresh()
              ? new BaseFile(writers, writing.staging().create(staged))
              : new LogFile(writing, writers, change, staged);
    }
    return file;
  }

  @Override
  public void finish() throws IOException {
    bytes = file().finish();
    file = null;
  }

  GroupWrite.Staged written() {
    Tally tally = change.tally();
    long entries = rows() + tally.deleted() + tally.moved();
    DataFile data = new DataFile(change.group().path(name), writing.instant(), bytes, entries);
    return new GroupWrite.Staged(new GroupWrite(change.group(), data, tally), staged);
  }
}
