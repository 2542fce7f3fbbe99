package dev.lakehop.lake.read;

import static java.util.Objects.requireNonNull;

import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.streaming.codec.KeyWriter;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.spark.Seqs;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Reads another program's table.
 *
 * @param key empty if no key is wanted
 * @param inPathsOnly whether the table keeps its partition columns out of its files
 */
record HudiReader(
    HudiFiles files,
    StructType columns,
    List<String> key,
    Partitioning partitioning,
    boolean inPathsOnly)
    implements RowReader {
  private static final String RECORD_KEY = HoodieRecord.RECORD_KEY_METADATA_FIELD;
  private static final String SERIAL = HoodieRecord.COMMIT_SEQNO_METADATA_FIELD;

  @Override
  public Function<InternalRow, UTF8String> keys() {
    KeyWriter writer = new KeyWriter(new Shape(columns, key, Shape.Content.UPDATES, true));
    return row -> requireNonNull(writer.write(row));
  }

  @Override
  public RowReader ofKeys() {
    StructType keyColumns = DataTypes.createStructType(key.stream().map(columns::apply).toList());
    return new HudiReader(files, keyColumns, key, partitioning, inPathsOnly);
  }

  /**
   * A row's partition columns are those of its path, as they are in Spark. Its file may say
   * otherwise: a global index can leave an updated row where it was.
   */
  @Override
  public Pass<InternalRow> rows(Slice slice) {
    boolean generatedKey = key.contains(RECORD_KEY);
    List<String> inPath =
        inPathsOnly
            ? List.of(partitioning.columns().fieldNames())
            : partitioning.certain(slice.group().partition());
    if (Stream.of(columns.fieldNames()).noneMatch(inPath::contains) && !generatedKey) {
      return files.rows(slice, columns);
    }
    StructType read =
        generatedKey && columns.getFieldIndex(SERIAL).isEmpty()
            ? columns.add(SERIAL, DataTypes.StringType)
            : columns;
    UnsafeProjection projection =
        UnsafeProjection.create(
            Seqs.of(Stream.of(columns.fields()).map(field -> value(field, read, inPath)).toList()));
    JoinedRow joined = new JoinedRow();
    InternalRow fromPath = partitioning.values(slice.group().partition());
    return files.rows(slice, read).map(row -> projection.apply(joined.apply(row, fromPath)));
  }

  private Expression value(StructField field, StructType read, List<String> inPath) {
    if (inPath.contains(field.name())) {
      return new BoundReference(
          read.size() + partitioning.columns().fieldIndex(field.name()), field.dataType(), true);
    }
    Expression value = new BoundReference(read.fieldIndex(field.name()), field.dataType(), true);
    if (!field.name().equals(RECORD_KEY) || !key.contains(RECORD_KEY)) {
      return value;
    }
    // Flink gives all the rows of a table with no key the same one.
    Expression missing =
        new In(
            new Coalesce(Seqs.of(List.of(value, Literal.create("", DataTypes.StringType)))),
            Seqs.of(
                List.of(
                    Literal.create("", DataTypes.StringType),
                    Literal.create("__empty__", DataTypes.StringType))));
    return new If(
        missing, new BoundReference(read.fieldIndex(SERIAL), DataTypes.StringType, true), value);
  }
}
