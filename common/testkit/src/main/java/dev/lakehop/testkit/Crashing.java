package dev.lakehop.testkit;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Sink;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** Makes a stage die once its sink has committed a batch, before the ledger or Spark know. */
final class Crashing {
  static final String MESSAGE = "the test's crash";

  private Crashing() {}

  static <R> Flow<R> afterOutput(Flow<R> flow) {
    Sink sink =
        new Sink() {
          @Override
          public Written write(Batch batch, JavaRDD<InternalRow> rows) {
            flow.sink().write(batch, rows);
            throw new LakehopException(MESSAGE);
          }

          @Override
          public void close() {
            flow.sink().close();
          }
        };
    return new Flow<>(flow.source(), flow.query(), sink, flow.definition());
  }
}
