package dev.lakehop.writer.index;

import dev.lakehop.lake.table.ParquetRows;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.lake.table.TableFile;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.writer.change.Ordering;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.GroupId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * For each key of a shard: its {@code order_by} value, and the file group that has its row or else
 * that it was deleted. It is read from the table's own files and stays in memory between batches,
 * so it costs a commit no write and can never disagree with the table.
 */
public final class KeyIndex implements AutoCloseable {
  /** In place of a group's number: {@code delete_when} removed the row, and its order counts. */
  static final int DELETED = -2;

  private static final long WASTE_ALLOWED = 64 << 20;

  private final List<GroupId> groups = new ArrayList<>();
  private final Map<GroupId, Integer> numbers = new HashMap<>();
  private KeyMap keys = new KeyMap();
  private String tag = "";
  private long waste;

  KeyMap keys() {
    return keys;
  }

  int groups() {
    return groups.size();
  }

  GroupId group(int number) {
    return groups.get(number);
  }

  int numberOf(GroupId group) {
    return numbers.computeIfAbsent(
        group,
        unknown -> {
          groups.add(unknown);
          return groups.size() - 1;
        });
  }

  /**
   * Counts an entry that is no longer needed. Its memory comes back when the index is read anew.
   */
  void wasted(int address) {
    waste += 32L + keys.key(address).numBytes();
  }

  /** Says that the index now includes a commit. */
  public void advance(Shard shard, String version) {
    tag = shard + version;
  }

  /** Reads the index from the table, unless it is current. */
  public void catchUp(ShardState state, Staging table, TableColumns columns, String orderBy) {
    boolean current = tag.equals(state.shard() + state.version());
    tag = "";
    if (current && waste < WASTE_ALLOWED + keys.bytes() / 2) {
      return;
    }
    keys.close();
    keys = new KeyMap();
    waste = 0;
    StructType wanted = new StructType().add(HoodieRecord.RECORD_KEY_METADATA_FIELD, "string");
    if (!orderBy.isEmpty()) {
      wanted = wanted.add(columns.stored().apply(columns.storedName(orderBy)));
    }
    // A key can pass through several groups, so all their files are replayed in order of time.
    List<Map.Entry<GroupId, DataFile>> files =
        state.groups().stream()
            .flatMap(group -> group.files().stream().map(file -> Map.entry(group.id(), file)))
            .sorted(Comparator.comparing(file -> file.getValue().instant()))
            .toList();
    for (Map.Entry<GroupId, DataFile> file : files) {
      replay(file.getValue().open(table), numberOf(file.getKey()), state.shard(), table, wanted);
    }
    state.deletes().forEach(file -> Deletes.read(table, file, state.shard(), keys));
  }

  private void replay(TableFile file, int group, Shard shard, Staging table, StructType wanted) {
    Ordering ordering = new Ordering(wanted.apply(wanted.size() - 1).dataType());
    int orderBy = wanted.size() > 1 ? 1 : -1;
    Bytes order = new Bytes(16);
    try (ParquetRows rows = new ParquetRows(table.hadoop(), file, wanted)) {
      rows.preview(0, keys::expect);
      while (rows.hasNext()) {
        InternalRow row = rows.next();
        UTF8String key = row.getUTF8String(0);
        if (shard.holds(key)) {
          ordering.encode(row, orderBy, order);
          keys.put(key, order.view(), group);
        }
      }
    }
    Stream.concat(file.deleted().stream(), file.moved().stream())
        .filter(keys::contains)
        .mapToInt(key -> keys.add(key, 0))
        .filter(address -> keys.number(address) == group)
        .forEach(address -> keys.setNumber(address, KeyMap.ABSENT));
  }

  @Override
  public void close() {
    keys.close();
  }
}
