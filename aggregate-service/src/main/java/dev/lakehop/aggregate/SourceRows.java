package dev.lakehop.aggregate;

import dev.lakehop.aggregate.plan.Result;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.KeyReader;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.topic.RecordDecoder;
import dev.lakehop.streaming.topic.ValueDecoder;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** How a topic's records appear to a query. */
record SourceRows(Shape shape, ZoneId zone) implements Serializable {
  /**
   * The columns of the source's rows. Those of a topic of updates end with one more, hidden from
   * the query, which is false in a delete.
   */
  StructType columns() {
    return shape.content() == Shape.Content.UPDATES
        ? shape.columns().asNullable().add(Result.PRESENT, DataTypes.BooleanType, false)
        : shape.recordColumns().asNullable();
  }

  /** A stream with these columns and no rows, to build a query on. */
  Dataset<Row> placeholder(SparkSession spark) {
    JavaRDD<InternalRow> none = JavaSparkContext.fromSparkContext(spark.sparkContext()).emptyRDD();
    return Classic.streaming(spark, none, columns());
  }

  RecordDecoder decoder(BitSet needed) {
    StructType columns = columns();
    if (shape.content() == Shape.Content.UPDATES) {
      return updates(columns, needed);
    }
    RecordDecoder values =
        new ValueDecoder(
            new Shape(shape.recordColumns(), List.of(), shape.content(), false), needed::get, zone);
    // A delete is meant for tables: it is no event to count.
    return record -> record.isDelete() ? null : values.decode(record);
  }

  private RecordDecoder updates(StructType columns, BitSet needed) {
    int present = columns.size() - 1;
    int[] key = shape.keyOrdinals();
    JsonRowReader values =
        JsonRowReader.of(columns, i -> i != present && needed.get(i), TimeFormats.in(zone));
    KeyReader keys = new KeyReader(shape, TimeFormats.in(zone));
    return record -> {
      if (record.offset() < 0) {
        throw new BadRecord(
            Reason.QUERY,
            "it is an update that a later one may have replaced, so it is not replayed. To take it in, use: lakehop reset");
      }
      InternalRow row =
          record.isDelete() ? new GenericInternalRow(columns.size()) : record.read(values);
      if (record.isDelete()) {
        InternalRow parts = keys.read(Objects.requireNonNullElse(record.key(), new byte[0]));
        for (int i = 0; i < key.length; i++) {
          row.update(key[i], parts.get(i, columns.apply(key[i]).dataType()));
        }
      }
      row.setBoolean(present, !record.isDelete());
      return row;
    };
  }
}
