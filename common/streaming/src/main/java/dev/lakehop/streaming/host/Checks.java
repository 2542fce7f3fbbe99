package dev.lakehop.streaming.host;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Problem;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.spark.Sessions;
import dev.lakehop.streaming.stage.Service;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** Checks stages against the columns that will reach them, with no broker. */
public final class Checks {
  private final Services services;
  private final Pipeline pipeline;
  private final Supplier<SparkSession> spark;
  private final Map<Stage, Optional<Shape>> outputs = new HashMap<>();
  private final List<Problem> problems = new ArrayList<>();

  public Checks(Services services, Pipeline pipeline, Supplier<SparkSession> spark) {
    this.services = services;
    this.pipeline = pipeline;
    this.spark = spark;
  }

  /** The mistakes of these stages and of those that feed them. */
  public List<Problem> of(List<? extends Stage> stages) {
    stages.forEach(this::output);
    return List.copyOf(problems);
  }

  /** What reaches the stage, if that can be told. */
  public Optional<Shape> input(Stage stage) {
    return stage
        .inputTopic()
        .flatMap(topic -> Shape.declared(pipeline, topic))
        .or(() -> pipeline.upstreamOf(stage).stream().findFirst().flatMap(this::output));
  }

  /** What the stage's topic or table will hold, if that can be told. */
  public Optional<Shape> output(Stage stage) {
    if (outputs.putIfAbsent(stage, Optional.empty()) == null && services.runs(stage)) {
      try {
        outputs.put(stage, check(services.of(stage), stage));
      } catch (InvalidPipeline e) {
        problems.addAll(e.problems());
      }
    }
    return requireNonNull(outputs.get(stage));
  }

  private <S extends Stage> Optional<Shape> check(Service<S> service, Stage stage) {
    return service.check(
        service.kind().cast(stage),
        pipeline,
        input(stage),
        () -> Sessions.forStage(spark.get(), pipeline, stage));
  }
}
