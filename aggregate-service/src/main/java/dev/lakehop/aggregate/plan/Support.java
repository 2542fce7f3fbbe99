package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.spark.Seqs;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.UnsupportedOperationChecker;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Refuses what Spark cannot run as a stream, before it starts, and says what would work. */
public final class Support {
  private Support() {}

  /** A watermark set in code would be Spark's own, which one absurd record can move. */
  public static void requireOwnWatermark(LogicalPlan plan, Optional<String> column) {
    refuseIf(!plan.isStreaming(), "the query does not read its topic");
    refuseIf(
        Plans.any(
            plan,
            node ->
                node instanceof EventTimeWatermark set
                    && (column.isEmpty() || !Plans.isSource(set.child()))),
        "the transform calls withWatermark. Set the stage's \"watermark\" in the pipeline file instead");
  }

  public static void require(Result result, OutputMode mode) {
    LogicalPlan plan = result.plan();
    requireColumns(result.shape().columns());
    List<Aggregate> groupings =
        Plans.nodes(plan).filter(Plans::isGrouping).map(Aggregate.class::cast).toList();
    groupings.forEach(grouping -> requireGrouping(grouping, mode));
    refuseIf(
        mode.equals(OutputMode.Complete()) && groupings.isEmpty(),
        "complete mode needs a query that groups or aggregates. Use \"mode: append\" to pass rows on");
    refuseIf(
        groupings.size() > 1 && !mode.equals(OutputMode.Append()),
        "one aggregation over another needs \"mode: append\", a watermark, and a window in each");
    refuseIf(
        streams(plan, Sort.class) && !mode.equals(OutputMode.Complete()),
        "ORDER BY needs the whole result at once. Use \"mode: complete\" with a grouping, or leave it out");
    refuseIf(
        streams(plan, GlobalLimit.class) && mode.equals(OutputMode.Update()),
        "LIMIT does not work in update mode. For a top list, use \"mode: complete\"");
    refuseIf(
        streams(plan, Window.class),
        "functions with OVER (...) do not work on a stream. Group by window(...) instead, or for a top"
            + " list use ORDER BY and LIMIT with \"mode: complete\"");
    UnsupportedOperationChecker.checkForStreaming(plan, mode);
  }

  private static void requireGrouping(Aggregate grouping, OutputMode mode) {
    List<Expression> groups = Seqs.list(grouping.groupingExpressions());
    refuseIf(
        Seqs.list(grouping.expressions()).stream()
            .flatMap(Plans::parts)
            .anyMatch(part -> part instanceof AggregateExpression call && call.isDistinct()),
        "DISTINCT inside an aggregate function does not work on a stream. Use size(collect_set(x)) for an"
            + " exact count, or approx_count_distinct(x)");
    if (groups.stream().anyMatch(EventTimeUse::isSession)) {
      refuseIf(
          mode.equals(OutputMode.Update()),
          "sessions merge, so they cannot be sent as updates. Use \"mode: append\" with a watermark, or \"mode: complete\"");
      refuseIf(
          groups.size() == 1,
          "a session window needs another grouping column beside it, such as the user");
    }
    refuseIf(
        mode.equals(OutputMode.Append()) && EventTimeUse.closingTime(grouping).isEmpty(),
        "append mode sends a group once, when it closes, and this one never would. Set a \"watermark\" and"
            + " group by a window on its column, or use \"mode: update\"");
  }

  private static void requireColumns(StructType columns) {
    Set<String> names = new HashSet<>();
    for (StructField column : columns.fields()) {
      refuseIf(
          !names.add(column.name().toLowerCase(Locale.ROOT)),
          "the result has two columns named \"%s\". Rename one with AS".formatted(column.name()));
      refuseIf(
          !Kind.supports(column.dataType()),
          "a record cannot hold column \"%s\" of type %s. Cast it to a number or a string"
              .formatted(column.name(), column.dataType().simpleString()));
    }
  }

  private static boolean streams(LogicalPlan plan, Class<?> kind) {
    return Plans.any(plan, node -> kind.isInstance(node) && node.isStreaming());
  }

  private static void refuseIf(boolean condition, String reason) {
    if (condition) {
      throw new Refusal(reason);
    }
  }
}
