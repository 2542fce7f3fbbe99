package dev.lakehop.cli.output;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/** Lists the rows of a Spark query, one partition in memory at a time. */
final class QueryListing {
  private QueryListing() {}

  /** Ends early once nobody reads on, as with {@code | head}. */
  static void print(Dataset<Row> query, Listing listing, BooleanSupplier unread) {
    Dataset<Row> rows = withPrintableTypes(query);
    List<DataType> types = Stream.of(rows.schema().fields()).map(StructField::dataType).toList();
    List<JsonWriter> writers = types.stream().map(JsonWriter::new).toList();
    List<Kind> kinds = types.stream().map(Kind::of).toList();
    Bytes text = new Bytes(256);
    var all = rows.queryExecution().executedPlan().executeToIterator();
    while (!unread.getAsBoolean() && all.hasNext()) {
      InternalRow row = all.next();
      List<Cell> cells = new ArrayList<>();
      for (int i = 0; i < writers.size(); i++) {
        if (row.isNullAt(i)) {
          cells.add(Cell.of(null));
        } else {
          writers.get(i).writeText(row, i, text.clear());
          cells.add(new Cell(text.toString(), isLiteral(kinds.get(i), text)));
        }
      }
      listing.add(cells);
    }
    listing.finish();
  }

  /** NaN and the infinities are strings in JSON. */
  private static boolean isLiteral(Kind kind, Bytes text) {
    return kind.isNested()
        || kind == Kind.BOOLEAN
        || (kind.isNumber() && Character.isDigit(text.array()[text.size() - 1]));
  }

  private static Dataset<Row> withPrintableTypes(Dataset<Row> query) {
    if (Kind.supports(query.schema())) {
      return query;
    }
    StructField[] fields = query.schema().fields();
    return query
        .toDF(IntStream.range(0, fields.length).mapToObj(i -> "c" + i).toArray(String[]::new))
        .selectExpr(
            IntStream.range(0, fields.length)
                .mapToObj(i -> Kind.supports(fields[i].dataType()) ? "c" + i : "string(c" + i + ")")
                .toArray(String[]::new));
  }
}
