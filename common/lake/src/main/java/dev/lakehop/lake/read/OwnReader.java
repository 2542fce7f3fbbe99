package dev.lakehop.lake.read;

import dev.lakehop.lake.table.ParquetRows;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.lake.table.TableFile;
import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of Lakehop's writer. Since they hold only changes that won, merging is just
 * reading from the newest file back and passing over the keys already met.
 */
public final class OwnReader implements RowReader {
  /**
   * An open file.
   *
   * @param rows with the record key after the reader's columns
   * @param moved the keys that the same commit writes to another partition
   */
  public record Opened(Pass<InternalRow> rows, List<UTF8String> deleted, List<UTF8String> moved) {
    /** The keys that leave the file's group. */
    public List<UTF8String> removed() {
      return Stream.concat(deleted.stream(), moved.stream()).toList();
    }
  }

  private final String table;
  private final Broadcast<SerializableConfiguration> hadoop;
  private final TableColumns all;
  private final StructType columns;
  private final StructType stored;

  OwnReader(
      String table,
      Broadcast<SerializableConfiguration> hadoop,
      TableColumns all,
      StructType columns) {
    this.table = table;
    this.hadoop = hadoop;
    this.all = all;
    this.columns = columns;
    StructType inFiles = all.inFiles();
    stored =
        new StructType(
            Stream.concat(
                    Stream.of(columns.fieldNames())
                        .map(name ->
                            all.declared().getFieldIndex(name).isDefined()
                                ? all.storedName(name)
                                : name),
                    Stream.of(HoodieRecord.RECORD_KEY_METADATA_FIELD))
                .map(inFiles::apply)
                .toArray(StructField[]::new));
  }

  @Override
  public StructType columns() {
    return columns;
  }

  @Override
  public Function<InternalRow, UTF8String> keys() {
    int ordinal = columns.size();
    return row -> row.getUTF8String(ordinal);
  }

  @Override
  public RowReader ofKeys() {
    return new OwnReader(table, hadoop, all, new StructType());
  }

  /** The same for all the readers of one opening of a table, and so of one stage. */
  long opening() {
    return hadoop.id();
  }

  @Override
  public Pass<InternalRow> rows(Slice slice) {
    List<List<DataFile>> commits = slice.files().stream().map(List::of).toList();
    return latest(commits, (key, row) -> row);
  }

  /** Takes the last change of a key: its row, or null for a delete. */
  public interface Outcome<T> {
    @Nullable T of(UTF8String key, @Nullable InternalRow row);
  }

  /** The last change of each key in the files of some commits, which are given oldest first. */
  public <T> Pass<T> latest(List<List<DataFile>> commits, Outcome<T> outcome) {
    Fingerprints met = new Fingerprints();
    List<UTF8String> moved = new ArrayList<>();
    int keyAt = columns.size();
    return Pass.each(
        IntStream.range(0, commits.size()).map(i -> commits.size() - 1 - i).iterator(),
        commit -> {
          moved.forEach(met::add);
          moved.clear();
          Predicate<UTF8String> isLast = commit == 0 ? key -> !met.contains(key) : met::add;
          return Pass.each(
              commits.get(commit).iterator(),
              file -> {
                Opened opened = open(file);
                moved.addAll(opened.moved());
                return opened
                    .rows()
                    .map(row -> {
                      UTF8String key = row.getUTF8String(keyAt);
                      return isLast.test(key) ? outcome.of(key, row) : null;
                    })
                    .then(() ->
                        Pass.<UTF8String>of(opened.deleted().iterator())
                            .map(key -> isLast.test(key) ? outcome.of(key, null) : null));
              });
        });
  }

  public Opened open(DataFile data) {
    Configuration settings = hadoop.value().value();
    TableFile file = TableFile.open(settings, new Path(table + "/" + data.path()));
    return new Opened(
        Pass.each(Stream.of(file).iterator(), it -> rowsOf(settings, it)),
        file.deleted(),
        file.moved());
  }

  private Pass<InternalRow> rowsOf(Configuration settings, TableFile file) {
    // A query may name the record key too, and Parquet cannot read a column twice.
    ParquetRows rows =
        new ParquetRows(
            settings,
            file,
            then ->
                DataTypes.createStructType(
                    Stream.of(stored.fields()).distinct().map(f -> asWritten(f, then)).toList()));
    if (!rows.hasNext()) {
      return () -> null;
    }
    StructType read = rows.columns();
    List<StructField> wanted = Stream.of(stored.fieldNames()).map(read::apply).toList();
    Pass<InternalRow> pass = Pass.of(rows, rows::close);
    List<Expression> values = new ArrayList<>();
    boolean asTheyAre = read.size() == wanted.size();
    for (int i = 0; i < wanted.size(); i++) {
      DataType written = wanted.get(i).dataType();
      DataType declared = i < columns.size() ? columns.apply(i).dataType() : written;
      Expression value = new BoundReference(read.fieldIndex(wanted.get(i).name()), written, true);
      values.add(
          TableColumns.convert(TableColumns.convert(value, stored.apply(i).dataType()), declared));
      asTheyAre &= DataType.equalsStructurally(written, declared, true);
    }
    return asTheyAre ? pass : pass.map(UnsafeProjection.create(Seqs.of(values))::apply);
  }

  /** Today's field with the narrower types that it had when a file was written. */
  private static StructField asWritten(StructField now, StructType then) {
    return then.getFieldIndex(now.name()).isEmpty()
        ? now
        : DataTypes.createStructField(
            now.name(), asWritten(now.dataType(), then.apply(now.name()).dataType()), true);
  }

  private static DataType asWritten(DataType now, DataType then) {
    if (now instanceof StructType struct && then instanceof StructType was) {
      return DataTypes.createStructType(
          Stream.of(struct.fields()).map(f -> asWritten(f, was)).toList());
    }
    if (now instanceof ArrayType array && then instanceof ArrayType was) {
      return DataTypes.createArrayType(asWritten(array.elementType(), was.elementType()));
    }
    if (now instanceof MapType map && then instanceof MapType was) {
      return DataTypes.createMapType(
          asWritten(map.keyType(), was.keyType()), asWritten(map.valueType(), was.valueType()));
    }
    return then;
  }
}
