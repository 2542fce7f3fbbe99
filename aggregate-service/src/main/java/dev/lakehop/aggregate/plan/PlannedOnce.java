package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.spark.Seqs;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.streaming.IncrementalExecution;
import org.apache.spark.sql.execution.streaming.OffsetSeqMetadata;
import org.apache.spark.sql.execution.streaming.WatermarkPropagator;
import org.apache.spark.sql.streaming.OutputMode;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.collection.mutable.HashMap;

/**
 * Plans a query once. Spark analyses and optimises it twice for each batch, which is half of a
 * small batch's time on the driver. Here Spark gets a trivial stand-in with the same columns, and
 * this strategy answers with the real plan over the batch's rows. Spark then gives the plan its
 * state versions and watermarks as usual.
 */
public final class PlannedOnce extends SparkStrategy {
  private final SparkPlan template;
  private final RDD<InternalRow> placeholder;

  private PlannedOnce(SparkPlan template, RDD<InternalRow> placeholder) {
    this.template = template;
    this.placeholder = placeholder;
  }

  /** Whether the plan is the same for every batch: the time and random seeds are not. */
  public static boolean suits(LogicalPlan plan) {
    return plan.deterministic() && !plan.containsPattern(TreePattern.CURRENT_LIKE());
  }

  /** Makes the session run {@code plan} wherever it meets the stand-in that is returned. */
  public static LogicalPlan install(LogicalPlan plan, OutputMode mode, SparkSession spark) {
    OffsetSeqMetadata noBatch =
        new OffsetSeqMetadata(0, 0, scala.collection.immutable.Map$.MODULE$.empty());
    SparkPlan template =
        new IncrementalExecution(
                Classic.session(spark),
                plan,
                mode,
                "",
                UUID.randomUUID(),
                UUID.randomUUID(),
                0,
                Option.empty(),
                noBatch,
                WatermarkPropagator.noop(),
                true,
                new HashMap<>(),
                new HashMap<>(),
                CommandExecutionMode.ALL())
            .sparkPlan();
    LogicalRDD source = sourceOf(plan).orElseThrow();
    spark
        .experimental()
        .extraStrategies_$eq(Seqs.of(List.of(new PlannedOnce(template, source.rdd()))));
    // The real plan has been checked, and the stand-in would not pass in complete mode.
    spark.conf().set("spark.sql.streaming.unsupportedOperationCheck", false);
    List<Alias> columns =
        Seqs.list(plan.output()).stream()
            .map(column -> Plans.alias(new Literal(null, column.dataType()), column.name()))
            .toList();
    // Spark fails on a watermark that it runs and has not seen in the query.
    LogicalPlan marked =
        Plans.nodes(plan).filter(EventTimeWatermark.class::isInstance).findFirst().orElse(source);
    return new Project(Seqs.of(columns), marked);
  }

  private static Optional<LogicalRDD> sourceOf(LogicalPlan plan) {
    return Plans.nodes(plan).filter(Plans::isSource).map(LogicalRDD.class::cast).findFirst();
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Seqs.of(
        sourceOf(plan)
            .filter(batch -> plan instanceof ReturnAnswer)
            .map(batch -> over(template, batch.rdd()))
            .stream()
            .toList());
  }

  private SparkPlan over(SparkPlan node, RDD<InternalRow> rows) {
    return node instanceof RDDScanExec scan && scan.rdd().id() == placeholder.id()
        ? scan.copy(
            scan.output(),
            rows,
            scan.name(),
            scan.outputPartitioning(),
            scan.outputOrdering(),
            scan.stream())
        : node.mapChildren(child -> over(child, rows));
  }
}
