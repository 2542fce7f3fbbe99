package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.spark.Classic;
import dev.lakehop.streaming.spark.Seqs;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases;
import org.apache.spark.sql.catalyst.analysis.EliminateView;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.InlineCTE;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.FlatMapGroupsWithState;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.streaming.OutputMode;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** Small questions about Spark's logical plans, and small changes to them. */
public final class Plans {
  private Plans() {}

  /** The plan without the nodes that only name things. Repeats are dropped as they arrive. */
  public static LogicalPlan simplify(LogicalPlan analyzed, OutputMode mode) {
    LogicalPlan plain =
        EliminateView.apply(
            EliminateSubqueryAliases.apply(new InlineCTE(true, false).apply(analyzed)));
    return rewrite(
        plain,
        node -> {
          if (node instanceof Distinct distinct && distinct.isStreaming()) {
            List<Attribute> columns = Seqs.list(distinct.output());
            return mode.equals(OutputMode.Complete()) && !any(plain, Plans::isGrouping)
                ? new Aggregate(
                    Seqs.of(columns), Seqs.of(columns), distinct.child(), Option.empty())
                : new Deduplicate(distinct.output(), distinct.child());
          }
          return node;
        });
  }

  /** Replaces each node, children first. */
  public static LogicalPlan rewrite(LogicalPlan plan, UnaryOperator<LogicalPlan> rule) {
    return rule.apply(plan.mapChildren(child -> rewrite(child, rule)));
  }

  /** Replaces each part of each expression in a plan. */
  static LogicalPlan rewriteExpressions(LogicalPlan plan, UnaryOperator<Expression> rule) {
    return rewrite(plan, node -> node.mapExpressions(whole -> rewrite(whole, rule)));
  }

  /** Replaces each part of an expression, children first. */
  static Expression rewrite(Expression expression, UnaryOperator<Expression> rule) {
    return rule.apply(expression.mapChildren(child -> rewrite(child, rule)));
  }

  public static Stream<LogicalPlan> nodes(LogicalPlan plan) {
    return Stream.concat(
        Stream.of(plan), Seqs.list(plan.children()).stream().flatMap(Plans::nodes));
  }

  public static Stream<Expression> parts(Expression expression) {
    return Stream.concat(
        Stream.of(expression), Seqs.list(expression.children()).stream().flatMap(Plans::parts));
  }

  public static boolean any(LogicalPlan plan, Predicate<LogicalPlan> test) {
    return nodes(plan).anyMatch(test);
  }

  /** Whether the node stands for the stage's topic. */
  public static boolean isSource(LogicalPlan node) {
    return node instanceof LogicalRDD && node.isStreaming();
  }

  public static boolean isGrouping(LogicalPlan node) {
    return node instanceof Aggregate && node.isStreaming();
  }

  public static boolean keepsState(LogicalPlan node) {
    return node.isStreaming()
        && (node instanceof Aggregate
            || node instanceof Deduplicate
            || node instanceof DeduplicateWithinWatermark
            || node instanceof FlatMapGroupsWithState
            || node instanceof GlobalLimit
            || (node instanceof Join join
                && join.left().isStreaming()
                && join.right().isStreaming()));
  }

  /** The ordinals of the topic's columns that an optimised plan uses. */
  public static BitSet neededColumns(LogicalPlan optimized) {
    BitSet needed = new BitSet();
    markNeeded(optimized, null, needed);
    return needed;
  }

  /** The optimiser puts a projection above the source unless all its columns are used. */
  private static void markNeeded(LogicalPlan node, @Nullable AttributeSet used, BitSet needed) {
    if (isSource(node)) {
      List<Attribute> columns = Seqs.list(node.output());
      IntStream.range(0, columns.size())
          .filter(i -> used == null || used.contains(columns.get(i)))
          .forEach(needed::set);
      return;
    }
    AttributeSet below =
        node instanceof Project || node instanceof Aggregate || node instanceof Expand
            ? node.references()
            : used != null
                    && (node instanceof Filter
                        || node instanceof EventTimeWatermark
                        || node instanceof Generate)
                ? used.$plus$plus(node.references())
                : null;
    Seqs.list(node.children()).forEach(child -> markNeeded(child, below, needed));
  }

  /** The source, with other metadata on its columns. */
  public static LogicalRDD withColumns(
      LogicalRDD source, Seq<Attribute> columns, SparkSession spark) {
    return new LogicalRDD(
        columns,
        source.rdd(),
        source.outputPartitioning(),
        source.outputOrdering(),
        true,
        source.stream(),
        Classic.session(spark),
        Option.empty(),
        Option.empty());
  }

  public static Alias alias(Expression value, String name) {
    return new Alias(
        value,
        name,
        NamedExpression.newExprId(),
        Seqs.of(List.of()),
        Option.empty(),
        Seqs.of(List.of()));
  }
}
