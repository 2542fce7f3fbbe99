package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.spark.Seqs;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.FlatMapGroupsWithState;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;

/** What a query does with its watermark. */
public final class EventTimeUse {
  private EventTimeUse() {}

  /** Whether any state is closed when the watermark passes it. */
  public static boolean evicts(LogicalPlan plan, OutputMode mode) {
    return !mode.equals(OutputMode.Complete())
        && Plans.any(plan, node -> closingTime(node).isPresent());
  }

  /** Whether all of the query's state is one grouping by a tumbling or sliding window. */
  public static boolean hasOneWindowedGrouping(LogicalPlan plan) {
    List<LogicalPlan> stateful = Plans.nodes(plan).filter(Plans::keepsState).toList();
    return stateful.size() == 1
        && Plans.isGrouping(stateful.get(0))
        && closingTime(stateful.get(0))
            .filter(time -> time.metadata().contains("spark.timeWindow"))
            .isPresent();
  }

  /** Whether closing state can give rows, so that a batch is worth running with no records. */
  public static boolean emitsOnClose(LogicalPlan plan, OutputMode mode) {
    return Plans.any(
        plan,
        node ->
            closingTime(node).isPresent()
                && (node instanceof FlatMapGroupsWithState
                    || (node instanceof Aggregate && mode.equals(OutputMode.Append()))));
  }

  /** The time or window, among a node's input, by which the node's state is closed. */
  public static Optional<Attribute> closingTime(LogicalPlan node) {
    List<? extends Expression> candidates =
        switch (node) {
          case Aggregate grouping -> Seqs.list(grouping.groupingExpressions());
          case Deduplicate repeats -> Seqs.list(repeats.keys());
          case DeduplicateWithinWatermark repeats -> Seqs.list(repeats.child().output());
          case FlatMapGroupsWithState custom
              when custom.timeout().equals(GroupStateTimeout.EventTimeTimeout()) ->
              Seqs.list(custom.child().output());
          default -> List.of();
        };
    return marked(node, candidates);
  }

  /**
   * The time by which Spark drops a node's rows. For repeats it does so whatever their keys are.
   */
  public static Optional<Attribute> droppingTime(LogicalPlan node) {
    return node instanceof Deduplicate repeats
        ? marked(node, Seqs.list(repeats.child().output()))
        : closingTime(node);
  }

  private static Optional<Attribute> marked(
      LogicalPlan node, List<? extends Expression> candidates) {
    return candidates.stream()
        .map(part -> part instanceof Alias alias ? alias.child() : part)
        .filter(part ->
            node.isStreaming()
                && part instanceof Attribute column
                && column.metadata().contains(EventTimeWatermark.delayKey()))
        .map(Attribute.class::cast)
        .findFirst();
  }

  public static boolean isSession(Expression column) {
    return column instanceof Attribute named && named.metadata().contains("spark.sessionWindow");
  }
}
