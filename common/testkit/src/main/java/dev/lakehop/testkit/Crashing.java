package dev.lakehop.testkit;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.stage.StageContext;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** A service that dies once its sink has committed a batch, before the ledger or Spark know. */
final class Crashing<S extends Stage> implements Service<S> {
  static final String MESSAGE = "the test's crash";

  private final Service<S> real;

  Crashing(Service<S> real) {
    this.real = real;
  }

  @Override
  public Flow<?> open(S stage, StageContext context) {
    return crashing(real.open(stage, context));
  }

  private static <R> Flow<R> crashing(Flow<R> flow) {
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

  @Override
  public String name() {
    return real.name();
  }

  @Override
  public Class<S> kind() {
    return real.kind();
  }

  @Override
  public Optional<Shape> check(
      S stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark) {
    return real.check(stage, pipeline, input, spark);
  }

  @Override
  public long lag(S stage, StageContext context) {
    return real.lag(stage, context);
  }

  @Override
  public Reset reset(S stage, StageContext context) {
    return real.reset(stage, context);
  }
}
