package dev.lakehop.writer.design;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.spark.Seqs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** How a table's columns follow those of its topic: they are added and widened, and never lost. */
public final class Evolution {
  /** How many decimal digits the values of each whole type may have. */
  private static final Map<Kind, Integer> DIGITS =
      Map.of(Kind.BYTE, 3, Kind.SHORT, 5, Kind.INT, 10, Kind.LONG, 19);

  private Evolution() {}

  /** The field of that name, or else one that differs only in case. */
  static Optional<StructField> find(StructType struct, String name) {
    return Stream.of(struct.fields())
        .filter(field -> field.name().equalsIgnoreCase(name))
        .min(Comparator.comparing(field -> !field.name().equals(name)));
  }

  /** The table's fields, widened, and then those that are new. All are nullable. */
  static StructType merge(StructType table, StructType topic) {
    return mergeFields("", table, topic);
  }

  private static StructType mergeFields(String path, StructType table, StructType topic) {
    StructType merged = new StructType();
    for (StructField old : table.fields()) {
      StructField now = find(topic, old.name()).orElse(old);
      merged = merged.add(now.name(), widen(path + now.name(), old.dataType(), now.dataType()));
    }
    for (StructField now : topic.fields()) {
      if (find(table, now.name()).isEmpty()) {
        merged = merged.add(now.name(), widen(path + now.name(), now.dataType(), now.dataType()));
      }
    }
    return merged;
  }

  private static DataType widen(String path, DataType old, DataType now) {
    if (old instanceof StructType from && now instanceof StructType to) {
      return mergeFields(path + ".", from, to);
    }
    if (old instanceof ArrayType from && now instanceof ArrayType to) {
      return DataTypes.createArrayType(widen(path + "[]", from.elementType(), to.elementType()));
    }
    if (old instanceof MapType from && now instanceof MapType to) {
      if (from.keyType().equals(to.keyType())) {
        return DataTypes.createMapType(
            to.keyType(), widen(path + "[]", from.valueType(), to.valueType()));
      }
    } else if (now.equals(DataTypes.NullType)) {
      return old.equals(now) ? DataTypes.StringType : old;
    } else if (old.equals(now) || holdsAll(now, old)) {
      return now;
    }
    throw refusal("column", path, old, now);
  }

  private static boolean holdsAll(DataType wide, DataType narrow) {
    Integer digits = DIGITS.get(Kind.of(narrow));
    if (wide instanceof DecimalType to) {
      int whole = to.precision() - to.scale();
      if (narrow instanceof DecimalType from) {
        return to.scale() >= from.scale() && whole >= from.precision() - from.scale();
      }
      return digits != null && whole >= digits;
    }
    int room =
        switch (Kind.of(wide)) {
          case FLOAT -> 7;
          case DOUBLE -> 15;
          default -> DIGITS.getOrDefault(Kind.of(wide), 0);
        };
    return digits != null
        ? digits < room
        : (Kind.of(narrow) == Kind.FLOAT && Kind.of(wide) == Kind.DOUBLE);
  }

  /** Keys, folders and remembered deletes hold values as they were spelled, so that must stay. */
  static void requireSameSpelling(String column, StructType table, StructType topic) {
    DataType now = topic.apply(column).dataType();
    DataType old = find(table, column).map(StructField::dataType).orElse(now);
    boolean same =
        (old instanceof DecimalType from && now instanceof DecimalType to)
            ? from.scale() == to.scale()
            : (DataType.equalsIgnoreNullability(old, now)
                || now.equals(DataTypes.NullType)
                || DIGITS.keySet().containsAll(List.of(Kind.of(old), Kind.of(now))));
    if (!same) {
      throw refusal("the key, order_by or partition column", column, old, now);
    }
  }

  private static LakehopException refusal(String what, String path, DataType old, DataType now) {
    return new LakehopException(
        ("%s \"%s\" is %s in the table, and cannot become %s. Declare it as it was, or write to a"
                + " new path")
            .formatted(what, path, old.simpleString(), now.simpleString()));
  }

  /** Whether files of the first type hold some value in another form than the second wants. */
  public static boolean widens(DataType old, DataType now) {
    if (old instanceof StructType from && now instanceof StructType to) {
      return IntStream.range(0, from.size())
          .anyMatch(i -> widens(from.apply(i).dataType(), to.apply(i).dataType()));
    }
    if (old instanceof ArrayType from && now instanceof ArrayType to) {
      return widens(from.elementType(), to.elementType());
    }
    return (old instanceof MapType from && now instanceof MapType to)
        ? widens(from.valueType(), to.valueType())
        : !old.equals(now);
  }

  /**
   * The type with the scalars of an earlier or later form of it, as far as that has them. Fields
   * are only ever added at the end, so they are matched by their places.
   */
  public static DataType withScalars(DataType type, DataType other) {
    if (type instanceof StructType struct && other instanceof StructType model) {
      StructField[] fields = struct.fields().clone();
      for (int i = 0; i < Math.min(fields.length, model.size()); i++) {
        DataType inner = withScalars(fields[i].dataType(), model.apply(i).dataType());
        fields[i] = DataTypes.createStructField(fields[i].name(), inner, true);
      }
      return new StructType(fields);
    }
    if (type instanceof ArrayType array && other instanceof ArrayType model) {
      return DataTypes.createArrayType(withScalars(array.elementType(), model.elementType()));
    }
    return (type instanceof MapType map && other instanceof MapType model)
        ? DataTypes.createMapType(model.keyType(), withScalars(map.valueType(), model.valueType()))
        : other;
  }

  /** From a row of one form to the same row with wider types, without so many leading columns. */
  public static UnsafeProjection widening(StructType from, StructType to, int skipped) {
    List<Expression> cells = new ArrayList<>();
    for (int i = skipped; i < to.size(); i++) {
      Expression cell = new BoundReference(i, from.apply(i).dataType(), true);
      DataType type = to.apply(i).dataType();
      cells.add(type.equals(cell.dataType()) ? cell : TableColumns.convert(cell, type));
    }
    return UnsafeProjection.create(Seqs.of(cells));
  }

  /** Arranges a topic's value as the table has it: fields by name, and null for those it lacks. */
  static Column conform(Column value, DataType topic, DataType table) {
    if (DataType.equalsIgnoreNullability(topic, table)) {
      return value;
    }
    if (topic instanceof StructType from && table instanceof StructType to) {
      Column[] fields =
          Stream.of(to.fields())
              .map(field -> conformField(value, from, field))
              .toArray(Column[]::new);
      return functions.when(value.isNotNull(), functions.struct(fields));
    }
    if (topic instanceof ArrayType from && table instanceof ArrayType to) {
      return functions.transform(
          value, item -> conform(item, from.elementType(), to.elementType()));
    }
    if (topic instanceof MapType from && table instanceof MapType to) {
      return functions.transform_values(
          value, (key, item) -> conform(item, from.valueType(), to.valueType()));
    }
    return value.cast(table);
  }

  private static Column conformField(Column struct, StructType topic, StructField field) {
    return find(topic, field.name())
        .map(own -> conform(struct.getField(own.name()), own.dataType(), field.dataType()))
        .orElse(functions.lit(null).cast(field.dataType()))
        .as(field.name());
  }
}
