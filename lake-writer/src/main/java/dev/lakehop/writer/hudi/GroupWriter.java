package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.writer.change.Put;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.Fanout;
import dev.lakehop.writer.files.Io;
import dev.lakehop.writer.files.ParquetFile;
import dev.lakehop.writer.files.ParquetSchema;
import dev.lakehop.writer.files.RowFile;
import dev.lakehop.writer.index.GroupChange;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.GroupId;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.inventory.Tally;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes one shard's change of one file group: a base file if the group is new, or else a log. */
final class GroupWriter implements Fanout.Target {
  private final Writing writing;
  private final ParquetSchema schema;
  private final GroupChange change;
  private final Supplier<UTF8String> newKeys;
  private final String name;
  private final String staged;
  private final InternalRow meta = new GenericInternalRow(TableColumns.META.size());
  private @Nullable RowFile file;
  private long bytes;

  /**
   * @param newKeys gives record keys to the rows of a table that has none
   */
  GroupWriter(
      Writing writing,
      ParquetSchema schema,
      Shard shard,
      GroupChange change,
      Supplier<UTF8String> newKeys) {
    this.writing = writing;
    this.schema = schema;
    this.change = change;
    this.newKeys = newKeys;
    name =
        change.fresh() ? writing.baseName(change.group()) : writing.logName(change.group(), shard);
    staged = writing.staging().newFile();
  }

  @Override
  public int rows() {
    return (int) (change.tally().added() + change.tally().updated());
  }

  @Override
  public void write(Put put) throws IOException {
    meta.update(
        HoodieRecord.RECORD_KEY_META_FIELD_ORD,
        writing.columns().keyed() ? put.key() : newKeys.get());
    file().write(meta, put.row());
  }

  private RowFile file() throws IOException {
    if (file == null) {
      GroupId group = change.group();
      var constants = Writing.constants(group, change.fresh() ? name : group.fileId());
      constants.put(HoodieRecord.COMMIT_TIME_METADATA_FIELD_ORD, Optional.of(writing.instant()));
      file =
          change.fresh()
              ? new ParquetFile(schema, constants, writing.staging().create(staged))
              : new LogFile(
                  writing,
                  block -> Io.get(() -> new ParquetFile(schema, constants, block)),
                  change,
                  staged);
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
