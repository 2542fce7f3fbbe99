package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.writer.change.Folders;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.design.Layout;
import dev.lakehop.writer.files.Recount;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.index.KeyMap;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.FileGroup;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** The parts of a Hudi table's audit that read its rows, each for one task. */
record RowChecks(Staging table, TableColumns columns, Layout layout) implements Serializable {
  private static final StructType KEYS =
      new StructType().add(HoodieRecord.RECORD_KEY_METADATA_FIELD, "string");

  /** Counts a group's rows, whose files must be whole and in the rows' own partition. */
  Recount count(FileGroup group) throws IOException {
    for (DataFile file : group.files()) {
      Recount whole = Recount.of(file.path(), () -> Recount.verify(table, file.open(table)));
      if (!whole.fault().isEmpty()) {
        return whole;
      }
    }
    StructType wanted = KEYS;
    List<Expression> values = new ArrayList<>();
    for (String name : layout.partitionColumns()) {
      StructField column = columns.stored().apply(columns.storedName(name));
      values.add(new BoundReference(wanted.size(), column.dataType(), true));
      wanted = wanted.add(column);
    }
    Folders folders = new Folders(layout, columns, values);
    UTF8String own = UTF8String.fromString(group.id().folder());
    long[] astray = {0};
    long rows =
        Merge.read(
            table,
            group,
            wanted,
            columns.keyed(),
            row -> astray[0] += folders.of(row).equals(own) ? 0 : 1);
    String files = group.base().path() + " and its logs";
    if (rows != group.rows()) {
      return new Recount(
          rows,
          "%s have %d rows, but their commits add up to %d".formatted(files, rows, group.rows()));
    }
    return new Recount(
        rows,
        astray[0] == 0 ? "" : "%s have %d rows of other partitions".formatted(files, astray[0]));
  }

  /** Counts a shard's different keys in the groups that may hold them, none of which may repeat. */
  Recount countKeys(Shard shard, List<FileGroup> groups) throws IOException {
    long[] rows = {0};
    try (KeyMap keys = new KeyMap()) {
      for (FileGroup group : groups) {
        Merge.read(
            table,
            group,
            KEYS,
            true,
            row -> {
              UTF8String key = row.getUTF8String(0);
              if (shard.holds(key)) {
                keys.add(key, 0);
                rows[0]++;
              }
            });
      }
      long repeats = rows[0] - keys.size();
      return new Recount(
          keys.size(), repeats == 0 ? "" : "%d rows repeat another row's key".formatted(repeats));
    }
  }
}
