package dev.lakehop.aggregate.probe;

import dev.lakehop.streaming.spark.Seqs;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Turns the columns that expressions name into places in a step's rows. */
final class Binding {
  private Binding() {}

  static Step project(Step below, List<? extends Expression> expressions, List<Attribute> input) {
    return Step.project(below, List.of(bind(expressions, input)));
  }

  static List<Attribute> columns(LogicalPlan node) {
    return Seqs.list(node.output());
  }

  static List<Attribute> concat(List<Attribute> first, List<Attribute> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  static List<Expression> bind(List<? extends Expression> expressions, List<Attribute> input) {
    return expressions.stream().map(expression -> bind(expression, input)).toList();
  }

  /** Every column is taken to be nullable, as the rows of an outer join need. */
  static Expression bind(Expression expression, List<Attribute> input) {
    List<Attribute> nullable = input.stream().map(column -> column.withNullability(true)).toList();
    return BindReferences.bindReference(
        expression,
        org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(Seqs.of(nullable)),
        false);
  }
}
