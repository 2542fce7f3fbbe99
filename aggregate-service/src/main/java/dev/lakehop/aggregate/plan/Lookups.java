package dev.lakehop.aggregate.plan;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Exists;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.math.BigInt;

/**
 * Reads the files that a query joins once, at the start. Spark would read them for each batch, by
 * the lengths that they had at first.
 */
public final class Lookups {
  private static final int MOST_ROWS = 2_000_000;

  private Lookups() {}

  public static LogicalPlan pin(LogicalPlan plan, SparkSession spark) {
    return Plans.rewrite(
        plan,
        node ->
            node instanceof LogicalRelation && !node.isStreaming()
                ? inMemory(node.output(), collect(node, spark), spark)
                : node.mapExpressions(
                    whole -> Plans.rewrite(whole, part -> pinSubquery(part, spark))));
  }

  /** A subquery that gives one value becomes that value. */
  private static Expression pinSubquery(Expression part, SparkSession spark) {
    if (!(part instanceof SubqueryExpression inner) || inner.plan().isStreaming()) {
      return part;
    }
    if (inner instanceof Exists && !inner.isCorrelated()) {
      return new Literal(!Classic.frame(spark, inner.plan()).isEmpty(), DataTypes.BooleanType);
    }
    if (!(inner instanceof ScalarSubquery) || inner.isCorrelated()) {
      return inner.withNewPlan(pin(inner.plan(), spark));
    }
    List<InternalRow> rows = collect(inner.plan(), spark);
    if (rows.size() > 1) {
      throw new LakehopException(
          "a subquery that stands for one value gives %d rows".formatted(rows.size()));
    }
    return new Literal(
        rows.isEmpty() ? null : rows.get(0).get(0, inner.dataType()), inner.dataType());
  }

  /**
   * Refuses a join that would give several rows for one key of a result that is sent as updates.
   */
  public static void requireOneMatch(
      LogicalPlan optimized, boolean readsUpdates, SparkSession spark) {
    for (LogicalPlan node :
        Plans.nodes(optimized).takeWhile(above -> !Plans.isGrouping(above)).toList()) {
      if (node instanceof Join join
          && join.isStreaming()
          && (readsUpdates || Plans.any(join, Plans::isGrouping))
          && join.output().size() > join.left().output().size()) {
        boolean streamLeft = join.left().isStreaming();
        var keys = ExtractEquiJoinKeys.unapply(join);
        List<Expression> key =
            keys.isEmpty() ? List.of() : Seqs.list(streamLeft ? keys.get()._3() : keys.get()._2());
        LogicalPlan table = streamLeft ? join.right() : join.left();
        UnsafeProjection keyOf = UnsafeProjection.create(Seqs.of(key), table.output());
        List<InternalRow> rows = collect(table, spark);
        if (rows.stream().map(row -> keyOf.apply(row).copy()).distinct().count() < rows.size()) {
          throw new Refusal(
              "the lookup table has several rows for one value of the join's columns, so rows of the result"
                  + " would share a key. Remove the repeats, or join before the grouping");
        }
      }
    }
  }

  /** All rows of a plan that does not read the topic. */
  public static List<InternalRow> collect(LogicalPlan table, SparkSession spark) {
    InternalRow[] rows =
        Classic.frame(spark, table).queryExecution().executedPlan().executeTake(MOST_ROWS + 1);
    requireFew(rows.length);
    return new ArrayList<>(Arrays.asList(rows));
  }

  static void requireFew(int rows) {
    if (rows > MOST_ROWS) {
      throw new LakehopException(
          String.format(
              Locale.ROOT, "a lookup table has more than the limit of %,d rows", MOST_ROWS));
    }
  }

  static LogicalPlan inMemory(
      Seq<? extends Attribute> columns, List<InternalRow> table, SparkSession spark) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Broadcast<List<InternalRow>> rows = context.broadcast(table);
    JavaRDD<InternalRow> all =
        context.parallelize(List.of(0), 1).flatMap(once -> rows.value().iterator());
    // Called tiny, it is always broadcast: a row then meets it in the task that read the row.
    Statistics tiny =
        new Statistics(BigInt.apply(1), Option.empty(), Statistics.apply$default$3(), false);
    return new LogicalRDD(
        Seqs.of(Seqs.list(columns)),
        all.rdd(),
        LogicalRDD.apply$default$3(),
        Seqs.of(List.of()),
        false,
        Option.empty(),
        Classic.session(spark),
        Option.apply(tiny),
        Option.empty());
  }
}
