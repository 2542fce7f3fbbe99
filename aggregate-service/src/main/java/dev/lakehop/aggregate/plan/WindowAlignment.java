package dev.lakehop.aggregate.plan;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Makes windows begin on the clock of the pipeline's time zone. Spark counts them from 1970 in UTC,
 * as {@code (time - start) % slide}, so the zone's offset is taken from {@code start}.
 */
public final class WindowAlignment {
  /** The years whose offsets count. They are fixed, so that the answer never changes. */
  private static final Instant FROM = Instant.parse("2000-01-01T00:00:00Z");

  private static final Instant TO = Instant.parse("2040-01-01T00:00:00Z");

  private WindowAlignment() {}

  public static LogicalPlan align(LogicalPlan plan, ZoneId zone) {
    if (zone.normalized().equals(ZoneOffset.UTC)) {
      return plan;
    }
    return Plans.rewriteExpressions(plan, part -> align(part, zone));
  }

  private static Expression align(Expression part, ZoneId zone) {
    if (part instanceof Remainder rest
        && rest.left() instanceof Subtract since
        && since.left() instanceof PreciseTimestampConversion time
        && time.fromType().equals(DataTypes.TimestampType)) {
      long slide = ((Number) rest.right().eval(null)).longValue();
      long start = ((Number) since.right().eval(null)).longValue();
      Literal shifted = new Literal(start - offsetWithin(slide, zone), DataTypes.LongType);
      return rest.copy(since.copy(time, shifted, since.evalMode()), rest.right(), rest.evalMode());
    }
    return part;
  }

  private static long offsetWithin(long slideMicros, ZoneId zone) {
    ZoneRules rules = zone.getRules();
    Set<Long> shifts = new HashSet<>();
    for (Instant at = FROM; at.isBefore(TO); ) {
      shifts.add(rules.getOffset(at).getTotalSeconds() * 1_000_000L);
      var change = rules.nextTransition(at);
      at = change == null ? TO : change.getInstant();
    }
    if (shifts.stream().map(shift -> Math.floorMod(shift, slideMicros)).distinct().count() > 1) {
      throw new Refusal(
          ("a window of this length cannot follow the clock of time zone %s, whose offset changes."
                  + " Use windows of an hour or less, group by date_trunc('DAY', ...) in update mode, or"
                  + " set \"timezone\" to a fixed offset")
              .formatted(zone));
    }
    return Collections.min(shifts);
  }
}
