package dev.lakehop.lake.read;

import dev.lakehop.streaming.spark.Evaluable;
import dev.lakehop.streaming.spark.Seqs;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.StructType;

/**
 * A SQL condition on one row.
 *
 * @param steady whether a row always gets the same answer, as it does not from rand() or now()
 */
public record Condition(Expression test, boolean steady) implements Serializable {
  public static final Condition ALWAYS = new Condition(Literal.TrueLiteral(), true);

  /**
   * Reads a condition on rows with these columns.
   *
   * @throws IllegalArgumentException with what is wrong with the text
   */
  public static Condition parse(SparkSession spark, StructType columns, String sql) {
    LogicalPlan plan;
    try {
      plan = spark.createDataFrame(List.<Row>of(), columns).where(sql).queryExecution().analyzed();
    } catch (Exception e) {
      if (e instanceof AnalysisException wrong) {
        throw new IllegalArgumentException(wrong.message().lines().findFirst().orElse(""), e);
      }
      throw e;
    }
    LogicalPlan replaced = Evaluable.of(plan);
    if (!(ComputeCurrentTime.apply(replaced) instanceof Filter filter)
        || SubqueryExpression.hasSubquery(filter.condition())) {
      throw new IllegalArgumentException("a condition may use only the columns of one row");
    }
    return new Condition(
        filter.condition(), filter.condition().deterministic() && filter.fastEquals(replaced));
  }

  public static Condition all(List<Expression> tests) {
    return new Condition(tests.stream().reduce(And::new).orElse(ALWAYS.test()), true);
  }

  public Set<String> columns() {
    return columnsOf(test);
  }

  /** What it demands of these columns alone. A row that fails that fails the whole. */
  public Condition on(List<String> columns) {
    return all(
        conjuncts(test)
            .filter(part -> part.deterministic() && !SubqueryExpression.hasSubquery(part))
            .filter(part -> !columnsOf(part).isEmpty() && columns.containsAll(columnsOf(part)))
            .toList());
  }

  /** For rows that begin with these columns. */
  public BasePredicate compile(StructType rows) {
    Map<String, Attribute> used = new HashMap<>();
    Seqs.list(test.references().toSeq()).forEach(column -> used.put(column.name(), column));
    BasePredicate predicate =
        Predicate$.MODULE$.create(
            test,
            Seqs.of(
                Stream.of(rows.fields())
                    .map(field -> used.getOrDefault(field.name(), DataTypeUtils.toAttribute(field)))
                    .toList()));
    predicate.initialize(TaskContext.getPartitionId());
    return predicate;
  }

  private static Stream<Expression> conjuncts(Expression test) {
    return test instanceof And both
        ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
        : Stream.of(test);
  }

  private static Set<String> columnsOf(Expression test) {
    return Seqs.list(test.references().toSeq()).stream()
        .map(Attribute::name)
        .collect(Collectors.toSet());
  }
}
