package dev.lakehop.aggregate;

import dev.lakehop.aggregate.state.WarmStateStores;
import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.host.ServiceProgram;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.StageContext;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Runs a streaming query over a topic. */
public final class AggregateService implements Service<Aggregate> {
  /** All that a query is built from. */
  private record Subject(Aggregate stage, Pipeline pipeline, Shape input) {}

  /** A start checks a stage and then opens it, and need not build its query twice. */
  private final Map<Subject, StageQuery> checked = new ConcurrentHashMap<>();

  public static void main(String[] arguments) {
    System.exit(ServiceProgram.run(new AggregateService(), arguments));
  }

  @Override
  public String name() {
    return "aggregate-service";
  }

  @Override
  public Class<Aggregate> kind() {
    return Aggregate.class;
  }

  /** State lives in RocksDB, outside the heap, and a batch stores only what it changed. */
  @Override
  public Map<String, String> sparkSettings() {
    String store = "spark.sql.streaming.stateStore.";
    return Map.of(
        store + "providerClass",
        WarmStateStores.class.getName(),
        store + "minDeltasForSnapshot",
        "40",
        store + "maintenanceInterval",
        "15s",
        store + "rocksdb.changelogCheckpointing.enabled",
        "true",
        store + "rocksdb.trackTotalNumberOfRows",
        "false",
        store + "rocksdb.boundedMemoryUsage",
        "true",
        store + "rocksdb.maxMemoryUsageMB",
        "512");
  }

  @Override
  public Optional<Shape> check(
      Aggregate stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark) {
    return input.map(shape -> {
      StageQuery query = StageQuery.build(stage, pipeline, shape, spark.get());
      checked.put(new Subject(stage, pipeline, shape), query);
      return query.output();
    });
  }

  @Override
  public Flow<?> open(Aggregate stage, StageContext context) {
    Shape input = context.shapeOf(stage.from().topic());
    UserClasses.showToSpark(stage, context.pipeline());
    StageQuery query =
        Optional.ofNullable(checked.remove(new Subject(stage, context.pipeline(), input)))
            .orElseGet(() -> StageQuery.build(stage, context.pipeline(), input, context.spark()))
            .pinned(context.spark());
    LogicalPlan optimized = query.optimized();
    Fingerprint fingerprint = Fingerprint.of(query, optimized);
    fingerprint.requireSameAsStored(context);
    context.publish(query.output());
    return new Flow<>(
        new AggregateSource(query, optimized, context),
        Optional.of(
            new Flow.Query(query.source().columns(), query::over, query.mode(), query.stateful())),
        Sinks.of(query, context),
        fingerprint.toString());
  }

  @Override
  public long lag(Aggregate stage, StageContext context) {
    return AggregateSource.reader(stage, context).lag();
  }

  @Override
  public Reset reset(Aggregate stage, StageContext context) {
    return Recompute.plan(stage, context);
  }
}
