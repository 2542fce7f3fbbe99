package dev.lakehop.streaming.codec;

import dev.lakehop.pipeline.LakehopException;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The Spark types that a record can hold, as something to switch on. */
public enum Kind {
  BOOLEAN,
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  STRING,
  BINARY,
  DATE,
  TIMESTAMP,
  TIMESTAMP_NTZ,
  ARRAY,
  MAP,
  STRUCT;

  private static final Map<Class<?>, Kind> BY_CLASS =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType.getClass(), BOOLEAN),
          Map.entry(DataTypes.ByteType.getClass(), BYTE),
          Map.entry(DataTypes.ShortType.getClass(), SHORT),
          Map.entry(DataTypes.IntegerType.getClass(), INT),
          Map.entry(DataTypes.LongType.getClass(), LONG),
          Map.entry(DataTypes.FloatType.getClass(), FLOAT),
          Map.entry(DataTypes.DoubleType.getClass(), DOUBLE),
          Map.entry(DecimalType.class, DECIMAL),
          Map.entry(DataTypes.StringType.getClass(), STRING),
          Map.entry(DataTypes.NullType.getClass(), STRING),
          Map.entry(DataTypes.BinaryType.getClass(), BINARY),
          Map.entry(DataTypes.DateType.getClass(), DATE),
          Map.entry(DataTypes.TimestampType.getClass(), TIMESTAMP),
          Map.entry(DataTypes.TimestampNTZType.getClass(), TIMESTAMP_NTZ),
          Map.entry(ArrayType.class, ARRAY),
          Map.entry(MapType.class, MAP),
          Map.entry(StructType.class, STRUCT));

  public static Kind of(DataType type) {
    Kind kind = BY_CLASS.get(type.getClass());
    if (kind == null) {
      throw new LakehopException(
          "a record cannot hold a value of type %s. Cast it to a number or a string"
              .formatted(type.simpleString()));
    }
    return kind;
  }

  /** Whether values of the type, and all that they contain, can be written as JSON. */
  public static boolean supports(DataType type) {
    return !type.existsRecursively(part -> !BY_CLASS.containsKey(part.getClass()));
  }

  public boolean isNested() {
    return this == ARRAY || this == MAP || this == STRUCT;
  }

  public boolean isTime() {
    return this == DATE || this == TIMESTAMP || this == TIMESTAMP_NTZ;
  }

  public boolean isNumber() {
    return compareTo(BYTE) >= 0 && compareTo(DECIMAL) <= 0;
  }
}
