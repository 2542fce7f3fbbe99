package dev.lakehop.lake.table;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.lakehop.streaming.codec.Shape;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * The columns of a table that Lakehop writes. Avro takes few names and types, so each column has
 * two forms, at the same position in two structs. All are nullable, at any depth. A later commit
 * may widen a type, and add fields at the end of any struct.
 *
 * @param declared as the user named and typed them, with those that {@code partition_by} computes
 * @param stored as the files hold them, without Hudi's five meta columns
 * @param key the declared names of the key's columns; empty if there are none
 * @param keyed false if the table is appended to. With no key columns, a keyed table has one row.
 */
public record TableColumns(StructType declared, StructType stored, List<String> key, boolean keyed)
    implements Serializable {
  /** Hudi's own columns, with which each file begins. */
  public static final StructType META =
      DataTypes.createStructType(
          HoodieRecord.HOODIE_META_COLUMNS.stream()
              .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
              .toList());

  /** The columns as JSON holds them. */
  record Text(String declared, String stored, List<String> key, boolean keyed) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static TableColumns parse(Text text) {
    return new TableColumns(
        (StructType) DataType.fromJson(text.declared()),
        (StructType) DataType.fromJson(text.stored()),
        text.key(),
        text.keyed());
  }

  @JsonValue
  Text text() {
    return new Text(declared.json(), stored.json(), key, keyed);
  }

  /** What the table holds, as a feed of it would. */
  public Shape shape() {
    return new Shape(declared, key, keyed ? Shape.Content.UPDATES : Shape.Content.EVENTS, true);
  }

  /** All the columns of a file: the meta columns, then the stored ones. */
  public StructType inFiles() {
    return DataTypes.createStructType(
        Stream.of(META, stored).flatMap(part -> Stream.of(part.fields())).toList());
  }

  public String storedName(String declaredName) {
    return stored.apply(declared.fieldIndex(declaredName)).name();
  }

  /** Selects the declared columns from rows that have the stored ones. */
  public List<Column> asDeclared() {
    return Stream.of(declared.fields())
        .map(field ->
            ExpressionUtils.column(
                    convert(UnresolvedAttribute.quoted(storedName(field.name())), field.dataType()))
                .as(field.name()))
        .toList();
  }

  /** Turns a value from one of a column's forms into the other, whatever the session's zone. */
  public static Expression convert(Expression value, DataType form) {
    return new Cast(value, form, Option.apply("UTC"), EvalMode.ANSI());
  }
}
