package dev.lakehop.testkit;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.StageContext;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;

/** A real service, but for what a test does to the flow that it opens. */
record Altered<S extends Stage>(Service<S> real, UnaryOperator<Flow<?>> alteration)
    implements Service<S> {
  @Override
  public Flow<?> open(S stage, StageContext context) {
    return alteration.apply(real.open(stage, context));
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
