package dev.lakehop.streaming.spark;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionDef;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionRef;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.With;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.PartialFunction;

/**
 * Spells out the expressions that only Spark's optimiser could run. BETWEEN and nullif, for two,
 * name their operand once and then refer to it.
 */
public final class Evaluable {
  private Evaluable() {}

  /** The same nodes, with expressions that can each be run on a row. */
  public static LogicalPlan of(LogicalPlan analyzed) {
    return ReplaceExpressions.apply(analyzed)
        .transformExpressionsUp(PartialFunction.fromFunction(Evaluable::spelledOut));
  }

  /** If the expression names operands, it is given back with each in the places that use it. */
  public static Expression spelledOut(Expression expression) {
    if (!(expression instanceof With with)) {
      return expression;
    }
    List<CommonExpressionDef> operands = Seqs.list(with.defs());
    return with.child()
        .transformUp(
            PartialFunction.fromFunction((Expression part) ->
                operands.stream()
                    .filter(operand ->
                        part instanceof CommonExpressionRef use && use.id().equals(operand.id()))
                    .map(CommonExpressionDef::child)
                    .findFirst()
                    .orElse(part)));
  }
}
