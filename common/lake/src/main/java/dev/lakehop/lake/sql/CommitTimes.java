package dev.lakehop.lake.sql;

import dev.lakehop.lake.timeline.TimelineClock;
import dev.lakehop.pipeline.TimeBound;
import dev.lakehop.pipeline.UsageException;
import dev.lakehop.streaming.spark.Evaluable;
import dev.lakehop.streaming.spark.Seqs;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ScalarSubquery;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.With;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.AnalysisOnlyCommand;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.PartialFunction;
import scala.runtime.AbstractPartialFunction;

/**
 * Respells whatever a query compares with {@code _hoodie_commit_time} in the table's 17 digits. As
 * plain text, {@code '2024-01-31'} would sort below every commit of that year.
 */
final class CommitTimes extends AbstractPartialFunction<Expression, Expression> {
  private static final String COLUMN = HoodieRecord.COMMIT_TIME_METADATA_FIELD;
  private static final String ZONE = "lakehop.timeline.zone";

  private final SparkSession spark;
  private final Map<ExprId, Expression> aliases = new HashMap<>();

  /** Where the tables are whose commit times Hudi reads, as after CREATE TABLE. */
  private final Map<ExprId, String> paths = new HashMap<>();

  private CommitTimes(SparkSession spark) {
    this.spark = spark;
  }

  /**
   * The columns, with the timeline's zone noted on the commit time, which keeps it when renamed.
   */
  static StructType marked(StructType columns, TimelineClock clock) {
    Metadata zone = new MetadataBuilder().putString(ZONE, clock.zone().getId()).build();
    return DataTypes.createStructType(
        Stream.of(columns.fields())
            .map(f ->
                f.name().equals(COLUMN)
                    ? new StructField(f.name(), f.dataType(), f.nullable(), zone)
                    : f)
            .toList());
  }

  static LogicalPlan respell(SparkSession spark, LogicalPlan analyzed) {
    CommitTimes times = new CommitTimes(spark);
    LogicalPlan plan =
        analyzed
            .transformWithSubqueries(PartialFunction.fromFunction(times::noteTable))
            .transformAllExpressionsWithSubqueries(
                PartialFunction.fromFunction(CommitTimes::spelledOut))
            .transformAllExpressionsWithSubqueries(PartialFunction.fromFunction(times::note))
            .transformAllExpressionsWithSubqueries(times);
    if (!(plan instanceof Command)
        || plan instanceof AnalysisOnlyCommand
        || !plan.children().isEmpty()) {
      return plan;
    }
    // A command such as CREATE TABLE AS keeps its query out of the tree.
    List<Object> parts = Seqs.list(plan.productIterator().toSeq());
    List<Object> respelled =
        parts.stream()
            .map(part ->
                part instanceof LogicalPlan query && query.resolved()
                    ? respell(spark, query)
                    : part)
            .toList();
    return respelled.equals(parts) ? plan : plan.makeCopy(respelled.toArray());
  }

  /** The comparisons of a BETWEEN would not show their column. */
  private static Expression spelledOut(Expression expression) {
    return expression instanceof With && expression.deterministic()
        ? Evaluable.spelledOut(expression)
        : expression;
  }

  private LogicalPlan noteTable(LogicalPlan node) {
    HudiView.pathOf(node)
        .ifPresent(
            path -> Seqs.list(node.output()).forEach(column -> paths.put(column.exprId(), path)));
    return node;
  }

  private Expression note(Expression expression) {
    if (expression instanceof Alias alias
        && alias.resolved()
        && !alias.references().contains(alias.toAttribute())) {
      aliases.put(alias.exprId(), alias.child());
    }
    return expression;
  }

  @Override
  public boolean isDefinedAt(Expression expression) {
    if (!(expression instanceof BinaryComparison || expression instanceof In)) {
      return false;
    }
    List<Expression> sides = Seqs.list(expression.children());
    return sides.stream().filter(side -> commitTime(side).isPresent()).count() == 1
        && sides.stream().filter(CommitTimes::isConstant).count() == sides.size() - 1;
  }

  @Override
  public Expression apply(Expression comparison) {
    List<Expression> sides = Seqs.list(comparison.children());
    Attribute column =
        sides.stream().flatMap(side -> commitTime(side).stream()).findFirst().orElseThrow();
    ZoneId zone =
        column.metadata().contains(ZONE)
            ? ZoneId.of(column.metadata().getString(ZONE))
            : Optional.ofNullable(paths.get(column.exprId()))
                .map(path -> HudiView.open(spark, path).timeline().clock().zone())
                .orElse(ZoneId.systemDefault());
    return comparison.withNewChildren(
        Seqs.of(
            sides.stream()
                .map(side -> isConstant(side) ? digits(uncast(side), zone) : uncast(side))
                .toList()));
  }

  @Override
  @SuppressWarnings("unchecked") // The result is an expression, and B1 is a supertype of that.
  public <A1 extends Expression, B1> B1 applyOrElse(
      A1 expression, scala.Function1<A1, B1> otherwise) {
    return isDefinedAt(expression) ? (B1) apply(expression) : otherwise.apply(expression);
  }

  /** The column of commit times from which the side's value is, if there is one. */
  private Optional<Attribute> commitTime(Expression side) {
    Expression value = uncast(side);
    if (value instanceof ScalarSubquery query) {
      return commitTime(query.plan().output().head());
    }
    if (value instanceof AggregateExpression aggregate) {
      AggregateFunction function = aggregate.aggregateFunction();
      return function instanceof Max max
          ? commitTime(max.child())
          : function instanceof Min min ? commitTime(min.child()) : Optional.empty();
    }
    if (!(value instanceof Attribute column) || !column.dataType().equals(DataTypes.StringType)) {
      return Optional.empty();
    }
    return column.metadata().contains(ZONE)
        ? Optional.of(column)
        : Optional.ofNullable(aliases.get(column.exprId()))
            .flatMap(this::commitTime)
            .or(() -> Optional.of(column).filter(named -> named.name().equalsIgnoreCase(COLUMN)));
  }

  /** Without the casts that Spark has added to make the two sides alike. */
  private static Expression uncast(Expression side) {
    return side instanceof Cast cast && cast.getTagValue(Cast.USER_SPECIFIED_CAST()).isEmpty()
        ? uncast(cast.child())
        : side;
  }

  static boolean isConstant(Expression side) {
    return side.references().isEmpty()
        && side.deterministic()
        && !SubqueryExpression.hasSubquery(side)
        && !side.containsPattern(TreePattern.AGGREGATE_EXPRESSION())
        && !side.containsPattern(TreePattern.OUTER_REFERENCE());
  }

  private Expression digits(Expression constant, ZoneId zone) {
    Optional<String> text = new Constants(spark, zone).text(constant);
    try {
      return Literal.create(
          text.map(time -> TimeBound.parse(time).digitsIn(zone)).orElse(null),
          DataTypes.StringType);
    } catch (IllegalArgumentException e) {
      throw new UsageException("in a comparison with %s, %s".formatted(COLUMN, e.getMessage()));
    }
  }
}
