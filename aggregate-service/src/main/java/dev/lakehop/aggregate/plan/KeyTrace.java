package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.ResolvedHint;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.TypedFilter;
import org.apache.spark.sql.streaming.OutputMode;

/**
 * Follows a key from the topic or the grouping up to the result.
 *
 * @param required whether the result must have a key. Grouping columns that the query does not
 *     select are then added to it, so that groups which differ have keys which differ.
 */
record KeyTrace(Shape input, OutputMode mode, boolean required) {
  Traced trace(LogicalPlan node) {
    if (Plans.isSource(node)) {
      return source(node);
    }
    if (Plans.isGrouping(node)) {
      return grouping((Aggregate) node);
    }
    List<LogicalPlan> streams =
        Seqs.list(node.children()).stream().filter(LogicalPlan::isStreaming).toList();
    if (streams.size() != 1) {
      return untraceable(node);
    }
    Traced below = trace(streams.get(0));
    if (node instanceof Project project) {
      return project(project, below);
    }
    if (node instanceof Filter filter && below.grouped() && mode.equals(OutputMode.Update())) {
      return below.present() == null && below.plan() instanceof Aggregate grouping
          ? having(filter.condition(), grouping, below)
          : deleteUnless(filter.condition(), below);
    }
    LogicalPlan rebuilt = node.mapChildren(child -> child.isStreaming() ? below.plan() : child);
    if (node instanceof Deduplicate repeats && !below.grouped()) {
      return new Traced(rebuilt, Optional.of(Seqs.list(repeats.keys())), null, false);
    }
    return keepsRows(node, below) ? below.at(rebuilt) : untraceable(node);
  }

  /** Whether each row gives at most one, which has all its columns. */
  private static boolean keepsRows(LogicalPlan node, Traced below) {
    if (node instanceof Join) {
      // Whether an update finds its match must not change with its values. See also Lookups.
      boolean byKey =
          Seqs.list(below.plan().output()).stream()
              .filter(column -> node.references().contains(column))
              .allMatch(column ->
                  below.key().orElse(List.of()).stream().anyMatch(column::semanticEquals));
      return byKey || !below.grouped();
    }
    return node instanceof Filter
        || node instanceof Sort
        || node instanceof GlobalLimit
        || node instanceof LocalLimit
        || node instanceof EventTimeWatermark
        || node instanceof DeduplicateWithinWatermark
        || node instanceof RepartitionOperation
        || node instanceof ResolvedHint
        || node instanceof CollectMetrics
        || (node instanceof TypedFilter && !below.grouped());
  }

  private Traced untraceable(LogicalPlan node) {
    boolean updatesBelow =
        input.content() == Shape.Content.UPDATES || Plans.any(node, Plans::isGrouping);
    if (updatesBelow
        && !mode.equals(OutputMode.Append())
        && (required || input.content() == Shape.Content.UPDATES)) {
      throw new Refusal(
          ("each row of the result needs a key, and after its %s the rows have none. Do that step before"
                  + " the grouping")
              .formatted(node instanceof Generate ? "explode" : node.nodeName()));
    }
    return new Traced(node, Optional.empty(), null, false);
  }

  private Traced source(LogicalPlan node) {
    List<Attribute> columns = Seqs.list(node.output());
    boolean updates = input.content() == Shape.Content.UPDATES;
    Optional<List<Attribute>> key =
        input.keyed() && input.content() != Shape.Content.DEBEZIUM
            ? Optional.of(IntStream.of(input.keyOrdinals()).mapToObj(columns::get).toList())
            : Optional.empty();
    return new Traced(node, key, updates ? columns.getLast() : null, updates);
  }

  private Traced grouping(Aggregate node) {
    List<NamedExpression> selected = new ArrayList<>(Seqs.list(node.aggregateExpressions()));
    List<Expression> groups =
        Seqs.list(node.groupingExpressions()).stream()
            .filter(part -> !(part instanceof Literal))
            .toList();
    Optional<List<Attribute>> key = select(groups, selected, required);
    return new Traced(
        node.copy(node.groupingExpressions(), Seqs.of(selected), node.child(), node.hint()),
        key,
        null,
        true);
  }

  private Traced project(Project node, Traced below) {
    List<NamedExpression> selected = new ArrayList<>(Seqs.list(node.projectList()));
    Optional<List<Attribute>> key =
        below.key().flatMap(parts -> select(parts, selected, required && below.grouped()));
    Attribute present = below.present();
    if (present != null) {
      selected.replaceAll(column -> onlyIf(present, column, key));
      selected.add(present);
    }
    return new Traced(new Project(Seqs.of(selected), below.plan()), key, present, below.grouped());
  }

  /** A row that was filtered out goes on as a delete, and nothing may be computed from it. */
  private static NamedExpression onlyIf(
      Expression present, NamedExpression column, Optional<List<Attribute>> key) {
    if (!(column instanceof Alias alias)
        || alias.child() instanceof Attribute
        || key.orElse(List.of()).contains(column.toAttribute())) {
      return column;
    }
    Expression guarded = new If(present, alias.child(), new Literal(null, alias.dataType()));
    return (NamedExpression) alias.withNewChildren(Seqs.of(List.of(guarded)));
  }

  /**
   * Spark computes the selected columns before it looks at HAVING, so the test moves in with them.
   */
  private static Traced having(Expression condition, Aggregate grouping, Traced below) {
    List<NamedExpression> selected = new ArrayList<>(Seqs.list(grouping.aggregateExpressions()));
    Expression test =
        Plans.rewrite(
            condition,
            part ->
                selected.stream()
                    .filter(column -> column.toAttribute().semanticEquals(part))
                    .findFirst()
                    .map(KeyTrace::valueOf)
                    .orElse(part));
    selected.replaceAll(column -> onlyIf(test, column, below.key()));

    Alias present = Plans.alias(test, Result.PRESENT);
    selected.add(present);
    return new Traced(
        grouping.copy(
            grouping.groupingExpressions(), Seqs.of(selected), grouping.child(), grouping.hint()),
        below.key(),
        present.toAttribute(),
        true);
  }

  private static Traced deleteUnless(Expression condition, Traced below) {
    List<NamedExpression> columns = new ArrayList<>(Seqs.list(below.plan().output()));
    columns.remove(below.present());
    Alias present =
        Plans.alias(
            below.present() == null ? condition : new And(below.present(), condition),
            Result.PRESENT);
    columns.add(present);
    return new Traced(
        new Project(Seqs.of(columns), below.plan()), below.key(), present.toAttribute(), true);
  }

  /** Finds each part of a key among the selected columns, or adds it if that is allowed. */
  private static Optional<List<Attribute>> select(
      List<? extends Expression> parts, List<NamedExpression> selected, boolean mayAdd) {
    List<Attribute> key = new ArrayList<>();
    for (Expression written : parts) {
      Expression part = written instanceof Alias alias ? alias.child() : written;
      Optional<NamedExpression> found =
          selected.stream()
              .filter(column -> valueOf(column).semanticEquals(part))
              .findFirst()
              .or(() ->
                  selected.stream().filter(column -> isEdgeOf(part, valueOf(column))).findFirst());
      if (found.isEmpty() && !mayAdd) {
        return Optional.empty();
      }
      if (found.isEmpty()) {
        selected.add(Plans.alias(part, freeName(part, selected)));
      }
      key.add(found.orElse(selected.getLast()).toAttribute());
    }
    return Optional.of(key);
  }

  private static Expression valueOf(NamedExpression column) {
    return column instanceof Alias alias ? alias.child() : (Expression) column;
  }

  /** A window's start or end tells it from the others, as all have one length. */
  private static boolean isEdgeOf(Expression window, Expression value) {
    return window instanceof Attribute named
        && named.metadata().contains("spark.timeWindow")
        && value instanceof GetStructField edge
        && edge.child().semanticEquals(window);
  }

  private static String freeName(Expression part, List<NamedExpression> selected) {
    String stem =
        part instanceof Attribute named
            ? named.name().replace("spark_grouping_id", "grouping_id")
            : "group";
    return Stream.iterate(1, n -> n + 1)
        .map(n -> n == 1 ? stem : stem + "_" + n)
        .filter(name -> selected.stream().noneMatch(column -> column.name().equalsIgnoreCase(name)))
        .findFirst()
        .orElseThrow();
  }
}
