package dev.lakehop.aggregate.plan;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/**
 * Sums decimals as whole numbers. Spark keeps a sum of more than 18 digits as a {@code BigInteger},
 * which it unpacks and packs again for every row. Here each value is cut into slices of 20 bits,
 * whose sums fit a {@code long} for eight million million rows a group. The result is the same to
 * the digit.
 */
public final class DecimalSums {
  private static final int SLICE_BITS = 20;
  private static final int DIGITS_A_SLICE = 6;
  private static final int MOST_SCALE = 10;

  private DecimalSums() {}

  public static LogicalPlan slice(LogicalPlan plan) {
    return Plans.rewrite(
        plan,
        node ->
            Plans.isGrouping(node)
                ? node.mapExpressions(whole -> Plans.rewrite(whole, DecimalSums::slice))
                : node);
  }

  private static Expression slice(Expression part) {
    // Spark itself uses a long for up to eight digits.
    if (!(part instanceof AggregateExpression call
        && call.aggregateFunction() instanceof Sum sum
        && sum.prettyName().equals("sum")
        && sum.child().deterministic()
        && sum.child().dataType() instanceof DecimalType type
        && type.precision() > 8
        && type.precision() <= Decimal.MAX_LONG_DIGITS()
        && type.scale() <= MOST_SCALE)) {
      return part;
    }
    int slices = (type.precision() + DIGITS_A_SLICE - 1) / DIGITS_A_SLICE;
    Expression total =
        IntStream.range(0, slices)
            .mapToObj(
                i -> worth(sumOf(bits(sum.child(), i, i == slices - 1), call), i, type.scale()))
            .reduce(Add::new)
            .orElseThrow();
    return new Cast(total, call.dataType(), Option.empty());
  }

  /** The highest slice keeps the sign. */
  private static Expression bits(Expression decimal, int slice, boolean highest) {
    Expression shifted =
        new ShiftRight(
            new UnscaledValue(decimal), new Literal(slice * SLICE_BITS, DataTypes.IntegerType));
    return highest
        ? shifted
        : new BitwiseAnd(shifted, new Literal((1L << SLICE_BITS) - 1, DataTypes.LongType));
  }

  private static Expression sumOf(Expression slice, AggregateExpression like) {
    return new Sum(slice).toAggregateExpression(like.isDistinct(), like.filter());
  }

  private static Expression worth(Expression sum, int slice, int scale) {
    BigDecimal unit = BigDecimal.valueOf(1L << (slice * SLICE_BITS), scale);
    DecimalType unitType = new DecimalType(Math.max(unit.precision(), scale), scale);
    return new Multiply(
        new Cast(sum, new DecimalType(19, 0), Option.empty()),
        new Literal(Decimal.apply(unit, unitType.precision(), scale), unitType));
  }
}
