package dev.lakehop.streaming.format;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.Utf8;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns a CSV row into a JSON object. Columns that are not declared travel along as strings. */
final class CsvRowReader implements RecordReader {
  private final CsvHeader header;
  private final CsvCells cells;
  private final CsvColumn[] columns;
  private final int named;
  private final InternalRow row;
  private final Outgoing out;
  private final Bytes value = new Bytes(256);

  CsvRowReader(Rules rules, CsvHeader header) {
    this.header = header;
    StructType declared = rules.shape().columns();
    ColumnNames match = new ColumnNames(declared, header.names());
    match.require();
    cells = new CsvCells(header.delimiter(), header.padded());
    columns = new CsvColumn[header.names().size()];
    Set<String> taken = new HashSet<>(List.of(declared.fieldNames()));
    int lastNamed = 0;
    for (int i = 0; i < columns.length; i++) {
      String name = header.names().get(i).strip();
      lastNamed = name.isEmpty() ? lastNamed : i + 1;
      int ordinal = match.ordinalAt(i);
      if (ordinal >= 0) {
        columns[i] = new CsvColumn(declared.apply(ordinal), ordinal, rules, header);
      } else {
        String unique = name.isEmpty() || !taken.add(name) ? name + "_" + (i + 1) : name;
        StructField extra = DataTypes.createStructField(unique, DataTypes.StringType, true);
        columns[i] = new CsvColumn(extra, declared.size(), rules, header);
      }
    }
    named = lastNamed;
    row = new SpecificInternalRow(declared.add("", DataTypes.StringType));
    out = new Outgoing(rules.shape());
  }

  @Override
  public @Nullable InternalRow read(byte[] bytes, int from, int to) {
    Utf8.require(bytes, from, to);
    cells.read(bytes, from, to);
    if (isEmptyRow()) {
      return null;
    }
    boolean tooMany =
        cells.count() > columns.length && !(header.trailing() && cells.blankFrom(columns.length));
    if (cells.count() < named || tooMany) {
      throw new BadRecord(
          Reason.MALFORMED,
          "the row has %d cells and the header %d%s"
              .formatted(
                  cells.count(),
                  named,
                  cells.count() < named
                      ? ""
                      : ". A cell with '%s' in it needs quotes".formatted(header.delimiter())));
    }
    value.clear();
    for (int i = 0; i < Math.min(columns.length, cells.count()); i++) {
      columns[i].read(cells, i, row, value);
    }
    if (value.size() == 0) {
      value.add(',');
    }
    // The brace takes the place of the first member's comma.
    value.array()[0] = '{';
    return out.of(row, value.add('}').view());
  }

  /** In a file of one column, a quoted empty cell is the only way to write the empty string. */
  private boolean isEmptyRow() {
    return cells.blankFrom(0) && !(named == 1 && cells.count() == 1 && cells.quoted(0));
  }
}
