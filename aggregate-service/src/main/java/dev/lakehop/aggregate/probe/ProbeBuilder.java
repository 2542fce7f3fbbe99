package dev.lakehop.aggregate.probe;

import static dev.lakehop.aggregate.probe.Binding.bind;
import static dev.lakehop.aggregate.probe.Binding.columns;
import static dev.lakehop.aggregate.probe.Binding.concat;
import static dev.lakehop.aggregate.probe.Binding.project;

import dev.lakehop.aggregate.plan.EventTimeUse;
import dev.lakehop.aggregate.plan.Plans;
import dev.lakehop.aggregate.plan.Refusal;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.AppendColumns;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.DeduplicateWithinWatermark;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapElements;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.logical.TypedFilter;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;

/** Turns the lower part of an optimised plan into a {@link RowProbe}. */
public final class ProbeBuilder {
  private final boolean evicts;
  private final SparkSession spark;
  private final List<Step> ends = new ArrayList<>();
  private boolean failsInLaterTask;

  private ProbeBuilder(boolean evicts, SparkSession spark) {
    this.evicts = evicts;
    this.spark = spark;
  }

  public static RowProbe build(LogicalPlan optimized, boolean evicts, SparkSession spark) {
    ProbeBuilder builder = new ProbeBuilder(evicts, spark);
    builder.step(optimized).ifPresent(builder.ends::add);
    boolean readsTwice = Plans.nodes(optimized).filter(Plans::isSource).count() > 1;
    return new RowProbe(List.copyOf(builder.ends), builder.failsInLaterTask || readsTwice);
  }

  /** The node's step, or nothing if its rows cannot be told from one input row. */
  private Optional<Step> step(LogicalPlan node) {
    if (Plans.isSource(node)) {
      return Optional.of(Step.source());
    }
    List<LogicalPlan> streams =
        Seqs.list(node.children()).stream().filter(LogicalPlan::isStreaming).toList();
    List<Step> below = streams.stream().flatMap(child -> step(child).stream()).toList();
    boolean whole =
        !below.isEmpty()
            && below.size() == streams.size()
            && partsOf(node).noneMatch(SubqueryExpression.class::isInstance);
    if (!whole) {
      requireNoLateRows(node);
      ends.addAll(below);
      return Optional.empty();
    }
    if (node instanceof Union) {
      return Optional.of(Step.union(below));
    }
    Optional<Step> step =
        below.size() == 1
            ? single(node, streams.get(0), withState(node, below.get(0)))
            : Optional.empty();
    if (step.isEmpty() && !(node instanceof Aggregate)) {
      below.forEach(input -> ends.add(withState(node, input)));
    }
    return step;
  }

  private void requireNoLateRows(LogicalPlan node) {
    if (evicts
        && EventTimeUse.droppingTime(node).isPresent()
        && Plans.nodes(node).skip(1).noneMatch(Plans::isGrouping)) {
      throw new Refusal(
          "late records could not be told in this query, because a join of the stream with itself or a"
              + " step in code comes before its window. Do that step in a stage of its own");
    }
  }

  private Step withState(LogicalPlan node, Step below) {
    Optional<Attribute> time = evicts ? EventTimeUse.droppingTime(node) : Optional.empty();
    if (time.isEmpty()) {
      return below;
    }
    // A record that starts a session behind the watermark may belong to one that has been sent.
    int edge = EventTimeUse.isSession(time.get()) ? 0 : 1;
    Expression end =
        time.get().dataType() instanceof StructType
            ? new GetStructField(time.get(), edge, Option.empty())
            : time.get();
    return Step.state(below, bind(end, columns(node.children().head())));
  }

  private Optional<Step> single(LogicalPlan node, LogicalPlan child, Step below) {
    List<Attribute> input = columns(child);
    failsInLaterTask |=
        followsShuffle(child)
            && Seqs.list(node.expressions()).stream()
                .anyMatch(part -> !(part instanceof Attribute));
    if (node instanceof Aggregate grouping) {
      ends.add(project(below, inputsOf(grouping), input));
      return Optional.empty();
    }
    if (node instanceof Filter || node instanceof TypedFilter) {
      Expression condition =
          node instanceof TypedFilter typed
              ? typed.typedCondition(typed.deserializer())
              : ((Filter) node).condition();
      return Optional.of(Step.filter(below, bind(condition, input)));
    }
    if (node instanceof Expand expand) {
      return Optional.of(
          Step.project(
              below,
              Seqs.list(expand.projections()).stream()
                  .map(row -> bind(Seqs.list(row), input))
                  .toList()));
    }
    if (node instanceof Generate generate) {
      List<Attribute> made = Seqs.list(generate.generatorOutput());
      Step all =
          Step.generate(
              below, bind((Expression) generate.generator(), input), generate.outer(), made.size());
      return Optional.of(project(all, columns(node), concat(input, made)));
    }
    if (node instanceof Join join) {
      return Optional.of(LookupStep.of(join, below, spark));
    }
    if (node instanceof MapPartitions code) {
      return Optional.of(Step.flatMap(below, code.func(), input.get(0).dataType()));
    }
    if (node instanceof AppendColumns keyed) {
      Expression key = call(keyed.func(), keyed.deserializer(), new ObjectType(Object.class));
      ends.add(project(below, List.of(key), input));
    }
    if (isShuffle(node) || node instanceof EventTimeWatermark || node instanceof CollectMetrics) {
      return Optional.of(below);
    }
    return projectionOf(node).map(expressions -> project(below, expressions, input));
  }

  private static Optional<List<? extends Expression>> projectionOf(LogicalPlan node) {
    if (node instanceof Project || node instanceof SerializeFromObject) {
      return Optional.of(Seqs.list(node.expressions()));
    }
    if (node instanceof DeserializeToObject objects) {
      return Optional.of(List.of(objects.deserializer()));
    }
    if (node instanceof MapElements map) {
      Attribute object = columns(map.child()).get(0);
      return Optional.of(List.of(call(map.func(), object, map.outputObjAttr().dataType())));
    }
    return Optional.empty();
  }

  /** A call of a user's function, which is Java's or Scala's. */
  private static Expression call(Object function, Expression argument, DataType result) {
    boolean java = function instanceof MapFunction;
    return new Invoke(
        new Literal(function, new ObjectType(java ? MapFunction.class : Function1.class)),
        java ? "call" : "apply",
        result,
        Seqs.of(List.of(argument)),
        Seqs.of(List.of()),
        false,
        true,
        true);
  }

  private static List<Expression> inputsOf(Aggregate grouping) {
    List<Expression> inputs = new ArrayList<>(Seqs.list(grouping.groupingExpressions()));
    for (Expression part : partsOf(grouping).toList()) {
      if (part instanceof AggregateExpression call) {
        for (Expression argument : Seqs.list(call.aggregateFunction().children())) {
          inputs.add(
              call.filter().isEmpty()
                  ? argument
                  : new If(call.filter().get(), argument, new Literal(null, argument.dataType())));
        }
      }
    }
    return inputs;
  }

  private static boolean isShuffle(LogicalPlan node) {
    return node instanceof Deduplicate
        || node instanceof DeduplicateWithinWatermark
        || node instanceof RepartitionOperation;
  }

  private static boolean followsShuffle(LogicalPlan node) {
    return Plans.any(node, earlier -> earlier.isStreaming() && isShuffle(earlier));
  }

  private static Stream<Expression> partsOf(LogicalPlan node) {
    return Seqs.list(node.expressions()).stream().flatMap(Plans::parts);
  }
}
