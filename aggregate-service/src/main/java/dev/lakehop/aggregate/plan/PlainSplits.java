package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.codec.Words;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.StringSplit;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/**
 * Splits at one plain character without decoding. Spark would decode the text, and encode each
 * part.
 */
public final class PlainSplits {
  private static final Pattern PLAIN = Pattern.compile("[ \t,;:/=_#@&-]");

  private PlainSplits() {}

  public static LogicalPlan apply(LogicalPlan plan) {
    return Plans.rewriteExpressions(plan, PlainSplits::rewrite);
  }

  private static Expression rewrite(Expression part) {
    if (part instanceof StringSplit split
        && split.str().dataType().equals(DataTypes.StringType)
        && split.regex() instanceof Literal pattern
        && PLAIN.matcher(String.valueOf(pattern.value())).matches()
        && split.limit() instanceof Literal limit
        && Objects.equals(limit.value(), -1)) {
      List<Expression> arguments = List.of(split.str(), pattern);
      return new StaticInvoke(
          PlainSplits.class,
          split.dataType(),
          "split",
          Seqs.of(arguments),
          Seqs.of(List.of()),
          true,
          false,
          true,
          Option.empty());
    }
    return part;
  }

  /** Called by the query. */
  public static ArrayData split(UTF8String text, UTF8String separator) {
    char mark = (char) separator.getBytes()[0];
    byte[] bytes = text.getBytes();
    List<UTF8String> parts = new ArrayList<>();
    for (int from = 0; from <= bytes.length; ) {
      int to = Words.indexOf(bytes, from, bytes.length, mark);
      parts.add(UTF8String.fromBytes(bytes, from, to - from));
      from = to + 1;
    }
    return new GenericArrayData(parts.toArray());
  }
}
