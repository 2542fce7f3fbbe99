package dev.lakehop.aggregate;

import dev.lakehop.aggregate.plan.EventTimeUse;
import dev.lakehop.aggregate.time.EventClock;
import dev.lakehop.aggregate.time.SparkWatermark;
import dev.lakehop.aggregate.time.Watermarks;
import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Output;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicPosition;
import dev.lakehop.streaming.topic.TopicRange;
import dev.lakehop.streaming.topic.TopicReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** An aggregate's input: its topic, and the watermark that goes with each batch. */
final class AggregateSource implements Source<AggregateSource.Range> {
  /** Rows stream through a batch, so a large one costs no memory and saves work on the state. */
  private static final long ROWS_PER_BATCH = 20_000_000;

  private static final long FEW_ROWS = 10_000;

  private static final String ORIGIN = "origin";

  /** A batch's records, and the watermark that it runs under. */
  record Range(TopicRange records, long watermarkMillis) {}

  private final StageContext context;
  private final TopicReader reader;
  private final Optional<Watermarks> watermarks;
  private final Guard.Rules rules;
  private final boolean emitsOnClose;
  private boolean mustShowState;

  AggregateSource(StageQuery query, LogicalPlan optimized, StageContext context) {
    this.context = context;
    Aggregate stage = query.stage();
    reader = reader(stage, context);
    origin(reader, context);
    reader.requireWhole();
    watermarks = stage.watermark().map(settings -> new Watermarks(settings, context));
    rules = Guard.Rules.of(query, optimized);
    emitsOnClose = EventTimeUse.emitsOnClose(query.plan(), query.mode());
    mustShowState =
        stage.to() instanceof Output.ToMemory
            && stage.mode() == Aggregate.Mode.COMPLETE
            && !context.draining();
  }

  static TopicReader reader(Aggregate stage, StageContext context) {
    return new TopicReader(context, stage.from(), ROWS_PER_BATCH);
  }

  /** Where the stage first began to read. */
  static TopicPosition origin(TopicReader reader, StageContext context) {
    String note = ORIGIN + "/" + context.stage().inputTopic().orElseThrow();
    if (context.notes().get(note, TopicPosition.class).isEmpty()) {
      reader.rewind();
      context.notes().put(note, reader.position());
    }
    return context.notes().get(note, TopicPosition.class).orElseThrow();
  }

  /** Makes the nearest position that the topic has the new origin, with no event time seen. */
  static void startAgain(TopicReader reader, StageContext context) {
    reader.moveTo(reader.pastGap());
    context
        .notes()
        .put(ORIGIN + "/" + context.stage().inputTopic().orElseThrow(), reader.position());
    Watermarks.forget(context);
  }

  @Override
  public Class<Range> rangeType() {
    return Range.class;
  }

  @Override
  public Optional<Range> next() {
    Optional<TopicRange> records = reader.next();
    long watermark =
        watermarks.map(times -> times.next(reader.partitions(), reader::caughtUp)).orElse(0L);
    boolean closesWindows =
        emitsOnClose && watermark > watermarks.map(Watermarks::current).orElse(0L);
    if (records.isEmpty() && !closesWindows && !mustShowState) {
      return Optional.empty();
    }
    mustShowState = false;
    return Optional.of(new Range(records.orElseGet(reader::empty), watermark));
  }

  @Override
  public Range empty() {
    return new Range(reader.empty(), watermarks.map(Watermarks::current).orElse(0L));
  }

  @Override
  public void starting(Range range) {
    SparkWatermark.set(context.spark(), range.watermarkMillis());
    // Spark writes a query's code anew for each batch, which takes longer than a small batch does.
    boolean small = range.records().size() < FEW_ROWS;
    RuntimeConfig settings = SparkSession.active().conf();
    settings.set("spark.sql.codegen.wholeStage", !small);
    settings.set("spark.sql.subexpressionElimination.enabled", !small);
    settings.set("spark.sql.codegen.factoryMode", small ? "NO_CODEGEN" : "FALLBACK");
  }

  @Override
  public JavaRDD<InternalRow> read(Range range, Reading reading) {
    if (watermarks.isPresent()) {
      SparkWatermark.allowEarlyTimes(context.spark());
    }
    Guard.Rules fixed = rules;
    long watermark = range.watermarkMillis();
    Map<Integer, EventClock.State> clocks = watermarks.map(Watermarks::clocks).orElse(Map.of());
    return reader.read(
        range.records(),
        reading,
        partition ->
            new Guard(fixed, watermark, clocks.getOrDefault(partition, EventClock.State.UNSET)));
  }

  @Override
  public List<Span> finish(Range range, List<String> reports) {
    watermarks.ifPresent(
        times -> times.advance(range.watermarkMillis(), TopicReader.byPartition(reports)));
    return reader.finish(range.records());
  }

  @Override
  public void finished(Range range) {
    reader.showPosition();
  }

  @Override
  public long backlog() {
    return reader.backlog();
  }
}
