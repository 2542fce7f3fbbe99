package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.host.Terminal;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Sink;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** Prints the values that a topic would get, one a line. A batch may be printed again. */
public record ConsoleSink(PrintStream out, RowEncoder.Factory encoders) implements Sink {
  @Override
  public Written write(Batch batch, JavaRDD<InternalRow> rows) {
    long printed = 0;
    for (Iterator<String> lines = values(rows, encoders).toLocalIterator();
        lines.hasNext();
        printed++) {
      out.println(Terminal.harmless(lines.next()));
    }
    out.flush();
    return Written.rows(printed);
  }

  private static JavaRDD<String> values(JavaRDD<InternalRow> rows, RowEncoder.Factory encoders) {
    return rows.mapPartitions(part -> {
      RowEncoder encoder = encoders.open();
      List<String> values = new ArrayList<>();
      RowEncoder.Records out =
          (key, value) -> {
            if (value != null) {
              values.add(value.toString());
            }
          };
      part.forEachRemaining(row -> encoder.encode(row, out));
      return values.iterator();
    });
  }
}
