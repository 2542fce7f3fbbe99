package dev.lakehop.exporter;

import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.ledger.Notes;
import dev.lakehop.streaming.spark.Seqs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.SchemaUtils;
import org.jspecify.annotations.Nullable;

/**
 * The columns with which a feed's rows were sent, as its ledger keeps them.
 *
 * @param names nested ones included
 * @param types by name, how the values are spelled; null in a note that is older than this part
 */
record SentColumns(List<String> names, @Nullable Map<String, String> types) {
  private static final String NOTE = "columns";

  /**
   * Notes today's columns, and tells whether rows have been sent with one that has since been
   * renamed or dropped, or whose values now read otherwise.
   */
  static boolean follow(Notes notes, Feed feed) {
    List<String> names = Seqs.list(SchemaUtils.explodeNestedFieldNames(feed.shape().columns()));
    Map<String, String> types = new TreeMap<>();
    for (StructField field : feed.read().fields()) {
      note(
          QuotingUtils.quoteIfNeeded(field.name()),
          field.dataType(),
          feed.shape().key().contains(field.name()),
          types);
    }
    Optional<SentColumns> earlier = notes.get(NOTE, SentColumns.class);
    notes.put(NOTE, new SentColumns(List.copyOf(names), types));
    return earlier
        .filter(sent -> !Set.copyOf(names).containsAll(sent.names()) || sent.differsIn(types))
        .isPresent();
  }

  private boolean differsIn(Map<String, String> now) {
    return types != null
        && types.entrySet().stream()
            .anyMatch(
                then -> !then.getValue().equals(now.getOrDefault(then.getKey(), then.getValue())));
  }

  /** A wider number is the same number, but a key with more zeros is another key. */
  private static void note(String name, DataType type, boolean inKey, Map<String, String> types) {
    if (type instanceof StructType struct) {
      for (StructField field : struct.fields()) {
        note(name + "." + QuotingUtils.quoteIfNeeded(field.name()), field.dataType(), inKey, types);
      }
    } else if (type instanceof ArrayType array) {
      note(name + ".element", array.elementType(), inKey, types);
    } else if (type instanceof MapType map) {
      note(name + ".key", map.keyType(), true, types);
      note(name + ".value", map.valueType(), inKey, types);
    }
    types.put(
        name,
        switch (Kind.of(type)) {
          case BYTE, SHORT, INT, LONG -> "exact 0";
          case DECIMAL -> "exact " + (inKey ? ((DecimalType) type).scale() : 0);
          default -> type.typeName();
        });
  }
}
