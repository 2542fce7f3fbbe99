package dev.lakehop.aggregate;

import dev.lakehop.aggregate.plan.DecimalSums;
import dev.lakehop.aggregate.plan.EventTimeUse;
import dev.lakehop.aggregate.plan.Lookups;
import dev.lakehop.aggregate.plan.PlainSplits;
import dev.lakehop.aggregate.plan.PlannedOnce;
import dev.lakehop.aggregate.plan.Plans;
import dev.lakehop.aggregate.plan.Refusal;
import dev.lakehop.aggregate.plan.Result;
import dev.lakehop.aggregate.plan.Support;
import dev.lakehop.aggregate.plan.WindowAlignment;
import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.InvalidPipeline;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.spark.Classic;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.streaming.StreamingExecutionRelation;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A stage's query, checked and made ready to run.
 *
 * @param plan reads a placeholder with the columns of {@code source}. Its rows begin with the
 *     columns of {@code output}.
 * @param present the ordinal of the column that is not true in a delete, or -1
 * @param text the query in a form that its layout does not change
 */
record StageQuery(
    Aggregate stage,
    SparkSession spark,
    SourceRows source,
    LogicalPlan plan,
    Shape output,
    int present,
    String text) {

  /** Throws the stage's mistake if the query cannot run. */
  static StageQuery build(Aggregate stage, Pipeline pipeline, Shape input, SparkSession spark) {
    SourceRows source = new SourceRows(input, pipeline.timezone());
    UserQuery user = UserQuery.of(stage, pipeline, spark);
    UserClasses.checkSink(stage, pipeline);
    try {
      Dataset<Row> rows = source.placeholder(spark);
      LogicalPlan plan = Plans.simplify(user.over(withWatermark(stage, rows)), mode(stage));
      Support.requireOwnWatermark(plan, stage.watermark().map(Aggregate.Watermark::column));
      if (stage.watermark().isPresent() && !EventTimeUse.evicts(plan, mode(stage))) {
        // Spark would drop rows behind the watermark although they could still count.
        plan = Plans.simplify(user.over(rows), mode(stage));
      }
      Result result =
          Result.of(
              WindowAlignment.align(plan, pipeline.timezone()),
              input,
              mode(stage),
              needsKey(stage));
      Support.require(result, mode(stage));
      return new StageQuery(
          stage,
          spark,
          source,
          PlainSplits.apply(DecimalSums.slice(result.plan())),
          result.shape(),
          result.present(),
          user.text(plan));
    } catch (InvalidPipeline e) {
      throw e;
    } catch (Exception e) {
      throw stage.queryMistake(Refusal.explain(e, stage.from().topic(), input.columns()));
    }
  }

  private static boolean needsKey(Aggregate stage) {
    return stage.to() instanceof Output.ToTopic || stage.to() instanceof Output.ToMemory;
  }

  private static Dataset<Row> withWatermark(Aggregate stage, Dataset<Row> rows) {
    if (stage.watermark().isEmpty()) {
      return rows;
    }
    Aggregate.Watermark watermark = stage.watermark().get();
    StructField column = rows.schema().apply(eventTimeOrdinal(stage, rows.schema()));
    return rows.withWatermark(
        QuotingUtils.quoteIdentifier(column.name()),
        watermark.delay().toMillis() + " milliseconds");
  }

  /** The place of the watermark's column, or -1 if the stage has none. */
  static int eventTimeOrdinal(Aggregate stage, StructType columns) {
    if (stage.watermark().isEmpty()) {
      return -1;
    }
    String name = stage.watermark().get().column();
    for (int i = 0; i < columns.size(); i++) {
      StructField column = columns.apply(i);
      if (column.name().equalsIgnoreCase(name)) {
        if (Kind.of(column.dataType()) != Kind.TIMESTAMP) {
          throw stage.mistake(
              "watermark.column",
              "the watermark needs a timestamp, and \"%s\" is of type %s"
                  .formatted(name, column.dataType().simpleString()));
        }
        return i;
      }
    }
    throw stage.mistake("watermark.column", Refusal.noColumn(name, stage.from().topic(), columns));
  }

  private static OutputMode mode(Aggregate stage) {
    return switch (stage.mode()) {
      case UPDATE -> OutputMode.Update();
      case APPEND -> OutputMode.Append();
      case COMPLETE -> OutputMode.Complete();
    };
  }

  OutputMode mode() {
    return mode(stage);
  }

  boolean stateful() {
    return Plans.any(plan, Plans::keepsState);
  }

  /** The same query in the session that will run it, with its lookup tables read into memory. */
  StageQuery pinned(SparkSession running) {
    return new StageQuery(
        stage, running, source, Lookups.pin(plan, running), output, present, text);
  }

  /** The plan as Spark will run it. */
  LogicalPlan optimized() {
    return spark.sessionState().optimizer().execute(plan);
  }

  /** The query over the stage's real source. */
  Dataset<Row> over(Dataset<Row> input) {
    StreamingExecutionRelation real =
        (StreamingExecutionRelation) input.queryExecution().analyzed();
    // The watermark's own operator copies every row, and is needed only between two groupings. The
    // mark that it leaves on its column is enough for one.
    boolean lean = EventTimeUse.hasOneWindowedGrouping(plan);
    spark.conf().set("spark.sql.streaming.statefulOperator.allowMultiple", !lean);
    LogicalPlan slim =
        Plans.rewrite(
            plan,
            node ->
                lean && node instanceof EventTimeWatermark marked
                    ? Plans.withColumns((LogicalRDD) marked.child(), marked.output(), spark)
                    : node);
    LogicalPlan shown = PlannedOnce.suits(slim) ? PlannedOnce.install(slim, mode(), spark) : slim;
    return Classic.frame(
        spark,
        Plans.rewrite(
            shown,
            node ->
                Plans.isSource(node)
                    ? real.copy(real.source(), node.output(), real.catalogTable(), spark)
                    : node));
  }
}
