package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.spark.Seqs;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsAdmissionControl;
import org.apache.spark.sql.execution.streaming.LongOffset;
import org.apache.spark.sql.execution.streaming.StreamingExecutionRelation;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SystemClock;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Runs a flow as a Structured Streaming query whose offsets are the ledger's batch numbers. It uses
 * Spark's internal source and sink interfaces, which pass rows on with no second plan.
 */
final class LedgerQuery<R>
    implements org.apache.spark.sql.execution.streaming.Source, SupportsAdmissionControl {
  private final Flow<R> flow;
  private final StageContext context;
  private final Batches<R> batches;
  private final Optional<Checkpoint> checkpoint;
  private final CompletableFuture<Boolean> atRest = new CompletableFuture<>();
  private Batches<R>.@Nullable Run run;

  LedgerQuery(Flow<R> flow, StageContext context, Ledger ledger) {
    this.flow = flow;
    this.context = context;
    batches = new Batches<>(flow, context, ledger);
    checkpoint = flow.query().filter(Flow.Query::stateful).map(query -> Checkpoint.of(context));
  }

  /**
   * Completes when the stage has drained or was asked to stop and is between batches, or has
   * failed.
   */
  CompletableFuture<Boolean> atRest() {
    return atRest;
  }

  StreamingQuery start() throws TimeoutException {
    SparkSession spark = context.spark();
    Dataset<Row> input =
        Classic.frame(
            spark,
            new StreamingExecutionRelation(
                this,
                Seqs.of(Seqs.list(DataTypeUtils.toAttributes(schema()))),
                Option.empty(),
                spark));
    org.apache.spark.sql.execution.streaming.Sink sink = (sparkBatch, result) -> write(result);
    // Without state, the ledger says all: each start gets a new, temporary checkpoint.
    return Classic.session(spark)
        .streams()
        .startQuery(
            Option.empty(),
            Option.apply(
                checkpoint.map(kept -> Checkpoint.folder(context).qualified()).orElse(null)),
            Classic.dataset(
                flow.query().map(query -> query.transform().apply(input)).orElse(input)),
            scala.collection.immutable.Map$.MODULE$.empty(),
            sink,
            flow.query().map(Flow.Query::mode).orElse(OutputMode.Append()),
            true,
            true,
            Trigger.ProcessingTime(0),
            new SystemClock(),
            Option.empty(),
            Option.empty());
  }

  @Override
  public StructType schema() {
    return flow.query().map(Flow.Query::input).orElse(new StructType());
  }

  @Override
  public @Nullable Offset latestOffset(@Nullable Offset last, ReadLimit limit) {
    long wanted =
        last != null
            ? number(last) + 1
            : checkpoint.map(Checkpoint::firstBatch).orElse(context.ledger().nextBatch());
    boolean stateIsOneBehind = wanted < context.ledger().nextBatch() && isLastPlanned(wanted);
    if (!stateIsOneBehind) {
      if (wanted != context.ledger().nextBatch()) {
        throw stateDoesNotMatch();
      }
      if (atRest.isDone() || batches.next().isEmpty()) {
        atRest.complete(true);
        return last;
      }
    }
    run = batches.start();
    run.announce();
    return new LongOffset(wanted);
  }

  @Override
  public Dataset<Row> getBatch(
      Option<org.apache.spark.sql.execution.streaming.Offset> start,
      org.apache.spark.sql.execution.streaming.Offset end) {
    if (run == null || run.number() != number(end)) {
      // Spark has restarted, and asks for its last batch whether or not it means to run it.
      run = isLastPlanned(number(end)) ? batches.start() : null;
    }
    SparkSession spark = context.spark();
    JavaRDD<InternalRow> rows =
        run == null || flow.query().isEmpty()
            ? JavaSparkContext.fromSparkContext(spark.sparkContext()).emptyRDD()
            : run.input();
    return Classic.streaming(spark, rows, schema());
  }

  private void write(Dataset<Row> result) {
    if (run == null) {
      throw stateDoesNotMatch();
    }
    run.write(flow.query().isEmpty() ? run.input() : result.queryExecution().toRdd().toJavaRDD());
  }

  private boolean isLastPlanned(long batch) {
    return context.ledger().lastPlan().filter(plan -> plan.batch() == batch).isPresent();
  }

  private LakehopException stateDoesNotMatch() {
    return new LakehopException(
        ("its state in %s is missing, or is not that of the last batch in its ledger. Restore the"
                + " folder, or recompute from the topic with: lakehop reset %s")
            .formatted(context.folder(), context.stage().name()));
  }

  private static long number(Offset offset) {
    return Long.parseLong(offset.json());
  }

  @Override
  public Option<org.apache.spark.sql.execution.streaming.Offset> getOffset() {
    throw new UnsupportedOperationException("Spark calls latestOffset");
  }

  @Override
  public void stop() {
    atRest.complete(false);
  }
}
