package dev.lakehop.streaming.codec;

import dev.lakehop.pipeline.Column;
import dev.lakehop.pipeline.ColumnType;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Topic;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/**
 * What the records of a topic hold.
 *
 * @param key the key's columns; empty if records have no key, or if {@link Content#UPDATES} are all
 *     of one row
 * @param derived whether a stage worked this out. A derived key may be null.
 */
public record Shape(StructType columns, List<String> key, Content content, boolean derived)
    implements Serializable {

  /** What one record stands for. */
  public enum Content {
    /** Something that happened, as a JSON object. */
    EVENTS,
    /** Raw strings, seen as the columns {@code key} and {@code value}. */
    TEXT,
    /** The present row of its key, in place of all earlier ones. */
    UPDATES,
    /** A change to a row with these columns, in Debezium's envelope. */
    DEBEZIUM
  }

  /** The shape of a topic that the pipeline file describes, or that text ingests fill. */
  public static Optional<Shape> declared(Pipeline pipeline, String name) {
    Topic topic = pipeline.topics().get(name);
    if (topic != null && topic.text()) {
      StructType raw =
          new StructType().add("key", DataTypes.StringType).add("value", DataTypes.StringType);
      return Optional.of(new Shape(raw, List.of(), Content.TEXT, false));
    }
    if (topic != null && topic.hasShape()) {
      return Optional.of(new Shape(struct(topic.columns()), topic.key(), Content.EVENTS, false));
    }
    return pipeline.fillersOf(name).stream()
        .filter(Ingest.class::isInstance)
        .findFirst()
        .map(ingest -> new StructType().add("value", DataTypes.StringType))
        .map(lines -> new Shape(lines, List.of(), Content.EVENTS, false));
  }

  /** The fields of a record's value: the columns, or the envelope round them. */
  public StructType recordColumns() {
    return content != Content.DEBEZIUM
        ? columns
        : new StructType()
            .add("op", DataTypes.StringType)
            .add("before", columns.asNullable())
            .add("after", columns.asNullable())
            .add("ts_ms", DataTypes.LongType);
  }

  /** Whether records have a key. */
  public boolean keyed() {
    return !key.isEmpty() || content == Content.UPDATES;
  }

  public int[] keyOrdinals() {
    return key.stream().mapToInt(columns::fieldIndex).toArray();
  }

  private static StructType struct(List<Column> columns) {
    return DataTypes.createStructType(
        columns.stream()
            .map(c -> DataTypes.createStructField(c.name(), sparkType(c.type()), c.nullable()))
            .toList());
  }

  private static DataType sparkType(ColumnType type) {
    if (type instanceof ColumnType.DecimalOf decimal) {
      return new DecimalType(decimal.precision(), decimal.scale());
    }
    if (type instanceof ColumnType.ArrayOf array) {
      return DataTypes.createArrayType(sparkType(array.element()));
    }
    if (type instanceof ColumnType.MapOf map) {
      return DataTypes.createMapType(sparkType(map.key()), sparkType(map.value()));
    }
    if (type instanceof ColumnType.StructOf struct) {
      return struct(struct.fields());
    }
    return switch ((ColumnType.Scalar) type) {
      case BOOLEAN -> DataTypes.BooleanType;
      case TINYINT -> DataTypes.ByteType;
      case SMALLINT -> DataTypes.ShortType;
      case INT -> DataTypes.IntegerType;
      case BIGINT -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case STRING -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case TIMESTAMP_NTZ -> DataTypes.TimestampNTZType;
    };
  }
}
