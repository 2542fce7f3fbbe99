package dev.lakehop.aggregate.plan;

import dev.lakehop.streaming.spark.Seqs;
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
import org.apache.spark.unsafe.types.UTF8String;

/** Splits at one plain character in place. Spark would decode the text, and encode each part. */
public final class PlainSplits {
  private static final Pattern PLAIN = Pattern.compile("[ \t,;:/=_#@&-]");

  private PlainSplits() {}

  public static LogicalPlan apply(LogicalPlan plan) {
    return Plans.rewriteExpressions(plan, PlainSplits::rewrite);
  }

  private static Expression rewrite(Expression part) {
    if (part instanceof StringSplit split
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
          true);
    }
    return part;
  }

  /** Called by the query. The parts point into the text. */
  public static ArrayData split(UTF8String text, UTF8String separator) {
    byte mark = separator.getByte(0);
    int length = text.numBytes();
    int count = 1;
    for (int i = 0; i < length; i++) {
      count += text.getByte(i) == mark ? 1 : 0;
    }
    Object[] parts = new Object[count];
    for (int part = 0, from = 0; part < count; part++) {
      int to = from;
      while (to < length && text.getByte(to) != mark) {
        to++;
      }
      parts[part] =
          UTF8String.fromAddress(text.getBaseObject(), text.getBaseOffset() + from, to - from);
      from = to + 1;
    }
    return new GenericArrayData(parts);
  }
}
