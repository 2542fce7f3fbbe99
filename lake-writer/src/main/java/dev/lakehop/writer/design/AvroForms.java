package dev.lakehop.writer.design;

import dev.lakehop.streaming.codec.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The names and types under which Hudi, whose schemas are Avro's, can hold declared columns. */
final class AvroForms {
  /** Hudi gives the first kind of name a meaning, and takes a struct of the second for a union. */
  private static final Pattern RESERVED = Pattern.compile("(?i)_hoodie_.*|member\\d+");

  private AvroForms() {}

  /** The stored form of the fields. Those that the table has already keep their names. */
  static StructType of(StructType declared, StructType earlier) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(List.of(earlier.fieldNames()));
    String[] names = Arrays.copyOf(earlier.fieldNames(), declared.size());
    // Names that are fine as they stand choose first.
    for (boolean fine : List.of(true, false)) {
      for (int i = earlier.size(); i < names.length; i++) {
        String name = legal(declared.apply(i).name());
        if (name.equals(declared.apply(i).name()) == fine) {
          names[i] = name;
          for (int n = 2; !taken.add(names[i]); n++) {
            names[i] = name + "_" + n;
          }
        }
      }
    }
    StructType stored = new StructType();
    for (int i = 0; i < names.length; i++) {
      DataType old = i < earlier.size() ? earlier.apply(i).dataType() : DataTypes.NullType;
      stored = stored.add(names[i], type(declared.apply(i).dataType(), old));
    }
    return stored;
  }

  static String legal(String name) {
    String plain = name.replaceAll("\\W", "_");
    return plain.matches("[A-Za-z_].*") && !RESERVED.matcher(plain).matches() ? plain : "_" + plain;
  }

  private static DataType type(DataType declared, DataType earlier) {
    if (declared instanceof StructType struct) {
      return of(struct, earlier instanceof StructType old ? old : new StructType());
    }
    if (declared instanceof ArrayType array) {
      return DataTypes.createArrayType(
          type(
              array.elementType(), earlier instanceof ArrayType old ? old.elementType() : earlier));
    }
    if (declared instanceof MapType map) {
      return DataTypes.createMapType(
          DataTypes.StringType,
          type(map.valueType(), earlier instanceof MapType old ? old.valueType() : earlier));
    }
    Kind kind = Kind.of(declared);
    return kind == Kind.BYTE || kind == Kind.SHORT ? DataTypes.IntegerType : declared;
  }
}
