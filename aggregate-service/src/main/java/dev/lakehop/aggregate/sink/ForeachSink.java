package dev.lakehop.aggregate.sink;

import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Sink;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.ForeachWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;

/**
 * Hands rows to a user's {@link ForeachWriter}. It is opened with the task's number and the
 * batch's, which together name the same rows when a batch is run again.
 */
public record ForeachSink(ForeachWriter<?> writer, StructType columns, int present)
    implements Sink, Serializable {
  @Override
  public Written write(Batch batch, JavaRDD<InternalRow> rows) {
    long number = batch.number();
    List<Long> counts =
        rows.mapPartitionsWithIndex(
                (task, part) -> List.of(feed(task, number, part)).iterator(), false)
            .collect();
    return Written.rows(counts.stream().mapToLong(Long::longValue).sum());
  }

  @SuppressWarnings("unchecked") // A writer of anything but rows fails at its first one.
  private long feed(int task, long batch, Iterator<InternalRow> part) {
    ForeachWriter<Row> rows = (ForeachWriter<Row>) writer;
    var converter = CatalystTypeConverters.createToScalaConverter(columns);
    boolean wanted = rows.open(task, batch);
    long count = 0;
    try {
      // The rows are pulled even if they are not wanted, or the state would not be stored.
      while (part.hasNext()) {
        InternalRow row = part.next();
        if (present < 0 || (!row.isNullAt(present) && row.getBoolean(present))) {
          count++;
          if (wanted) {
            rows.process(
                (Row)
                    converter.apply(
                        new GenericInternalRow(
                            IntStream.range(0, columns.size())
                                .mapToObj(i -> row.get(i, columns.apply(i).dataType()))
                                .toArray())));
          }
        }
      }
    } catch (Throwable failure) {
      rows.close(failure);
      throw failure;
    }
    rows.close(null);
    return count;
  }
}
