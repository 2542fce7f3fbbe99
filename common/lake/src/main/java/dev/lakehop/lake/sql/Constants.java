package dev.lakehop.lake.sql;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.PartialFunction;

/** Reads the constants of a query as times of one table's timeline. */
record Constants(SparkSession spark, ZoneId zone) {
  private static final Pattern TIMESTAMP =
      Pattern.compile("(?i)TIMESTAMP\\w*\\s*['\"](\\d.*)['\"]");

  /**
   * The constant as a user would write that time, or nothing if it is null. A timestamp in it that
   * names no offset is in the timeline's zone, like any other time.
   */
  Optional<String> text(Expression constant) {
    Expression local = constant.transformUp(PartialFunction.fromFunction(this::inZone));
    if (local instanceof Literal literal) {
      return Optional.ofNullable(literal.value()).map(value -> spell(value, literal.dataType()));
    }
    Dataset<Row> one = spark.range(1).select(ExpressionUtils.column(local));
    DataType type = one.schema().apply(0).dataType();
    return Optional.ofNullable(one.queryExecution().executedPlan().executeCollect()[0].get(0, type))
        .map(value -> spell(value, type));
  }

  private static String spell(Object value, DataType type) {
    if (type.equals(DataTypes.TimestampType)) {
      return DateTimeUtils.microsToInstant((Long) value).toString();
    }
    if (type.equals(DataTypes.TimestampNTZType)) {
      return DateTimeUtils.microsToLocalDateTime((Long) value).toString();
    }
    return type.equals(DataTypes.DateType)
        ? LocalDate.ofEpochDay((Integer) value).toString()
        : value.toString();
  }

  private Expression inZone(Expression part) {
    if (part instanceof TimeZoneAwareExpression aware) {
      return (Expression) aware.withTimeZone(zone.getId());
    }
    if (!(part instanceof Literal) || !part.dataType().equals(DataTypes.TimestampType)) {
      return part;
    }
    // The parser has read a literal in the session's zone already, so its text is read again.
    Matcher written = TIMESTAMP.matcher(part.origin().context().fragment());
    return written.matches()
        ? new Literal(
            DateTimeUtils.stringToTimestamp(UTF8String.fromString(written.group(1)), zone).get(),
            DataTypes.TimestampType)
        : part;
  }
}
