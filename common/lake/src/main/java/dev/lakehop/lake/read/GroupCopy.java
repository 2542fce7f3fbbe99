package dev.lakehop.lake.read;

import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.FileGroup;
import dev.lakehop.lake.timeline.Slice;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A process's copy of one of Lakehop's file groups, from which the rows that a small commit
 * replaces are fetched by key. Parquet would have to read the whole group for them. It is only a
 * cache: it knows the commit that it has come to, and is made anew if that is not in the slice
 * asked for.
 */
public final class GroupCopy {
  private static final long FEWEST_ROWS = 20_000;
  private static final long ROWS_FOR_EACH_CHANGE = 20;
  private static final int MOST_COPIES = 1_000;
  private static final long MOST_BYTES_OF_ONE = 2L << 30;
  private static final long MOST_BYTES = 8L << 30;

  /** A row takes up to 22 bytes of index, so the copies take at most a sixth of the heap. */
  private static final long MOST_ROWS = Runtime.getRuntime().maxMemory() / 128;

  private static final Duration KEPT_UNUSED = Duration.ofHours(1);

  private record Name(long opening, StructType columns, FileGroup group) {}

  /** Those that no task is using. */
  private static final Map<Name, GroupCopy> IDLE = new HashMap<>();

  private static final Set<Name> TOO_LARGE = ConcurrentHashMap.newKeySet();

  private final OwnReader reader;
  private final DiskRows rows = new DiskRows();
  private final long weight;
  private long mostBytes;
  private String commit = "";
  private Instant used = Instant.now();

  private GroupCopy(OwnReader reader, long weight, long mostBytes) throws IOException {
    this.reader = reader;
    this.weight = weight;
    this.mostBytes = mostBytes;
  }

  /** Whether a copy is worth its making. */
  public static boolean suits(Slice start, List<DataFile> logs) {
    long changes = logs.stream().mapToLong(DataFile::weight).sum();
    return start.weight() >= Math.max(FEWEST_ROWS, ROWS_FOR_EACH_CHANGE * changes);
  }

  /**
   * The rows that the keys have in the slice. Nothing if there is no room for a copy.
   *
   * @param folded the last commit whose changes are in the slice's first file, if that is known
   * @param logs those that follow the slice, by which the copy then moves on
   */
  public static Optional<List<InternalRow>> find(
      OwnReader reader, Slice start, String folded, Set<UTF8String> keys, List<DataFile> logs) {
    Name name = new Name(reader.opening(), reader.columns(), start.group());
    GroupCopy copy = take(name);
    try {
      if (copy != null && !copy.catchUp(start.files(), folded)) {
        copy.rows.close();
        copy = null;
      }
      if (copy == null) {
        long room = TOO_LARGE.contains(name) ? 0 : room(start);
        if (room == 0) {
          return Optional.empty();
        }
        copy = new GroupCopy(reader, start.weight(), room);
        copy.add(reader.rows(start));
        copy.commit = start.newest();
        // Once it holds mostly replaced rows, it is better made anew.
        copy.mostBytes = Math.min(room, 3 * copy.rows.bytes());
      }
      List<InternalRow> found = copy.get(keys);
      copy.apply(logs);
      keep(name, copy);
      copy = null;
      return Optional.of(found);
    } catch (IOException noRoom) {
      if (copy != null && copy.commit.isEmpty()) {
        TOO_LARGE.add(name);
      }
      return Optional.empty();
    } finally {
      if (copy != null) {
        copy.rows.close();
      }
    }
  }

  private boolean catchUp(List<DataFile> files, String folded) throws IOException {
    int at =
        commit.equals(folded) ? 0 : files.stream().map(DataFile::instant).toList().indexOf(commit);
    if (at >= 0) {
      apply(files.subList(at + 1, files.size()));
    }
    return at >= 0;
  }

  private List<InternalRow> get(Set<UTF8String> keys) throws IOException {
    List<InternalRow> found = new ArrayList<>();
    for (UTF8String key : keys) {
      UnsafeRow row = rows.get(key, reader.columns().size() + 1);
      if (row != null) {
        found.add(row);
      }
    }
    return found;
  }

  private void apply(List<DataFile> logs) throws IOException {
    for (DataFile log : logs) {
      OwnReader.Opened file = reader.open(log);
      add(file.rows());
      for (UTF8String key : file.removed()) {
        put(key, null);
      }
      commit = log.instant();
    }
  }

  private void add(Pass<InternalRow> more) throws IOException {
    UnsafeProjection packed =
        UnsafeProjection.create(reader.columns().add("key", DataTypes.StringType));
    Function<InternalRow, UTF8String> keys = reader.keys();
    try (Pass<InternalRow> all = more) {
      for (InternalRow row = all.next(); row != null; row = all.next()) {
        put(keys.apply(row), packed.apply(row));
      }
    }
  }

  private void put(UTF8String key, @Nullable UnsafeRow row) throws IOException {
    if (rows.bytes() > mostBytes) {
      throw new IOException("the copy has outgrown its room");
    }
    rows.put(key, row);
  }

  private static synchronized @Nullable GroupCopy take(Name name) {
    return IDLE.remove(name);
  }

  private static synchronized void keep(Name name, GroupCopy copy) {
    copy.used = Instant.now();
    GroupCopy twin = IDLE.put(name, copy);
    if (twin != null) {
      twin.rows.close();
    }
  }

  /** The bytes that a new copy may take. None is dropped for it, or each would be in turn. */
  private static synchronized long room(Slice slice) throws IOException {
    Instant old = Instant.now().minus(KEPT_UNUSED);
    IDLE.values().stream()
        .filter(copy -> copy.used.isBefore(old))
        .forEach(copy -> copy.rows.close());
    IDLE.values().removeIf(copy -> copy.used.isBefore(old));
    long rows = IDLE.values().stream().mapToLong(copy -> copy.weight).sum();
    long bytes = IDLE.values().stream().mapToLong(copy -> copy.rows.bytes()).sum();
    long free = Files.getFileStore(DiskRows.folder()).getUsableSpace();
    long room = Math.min(MOST_BYTES_OF_ONE, Math.min(MOST_BYTES, (free + bytes) / 4) - bytes);
    boolean fits =
        IDLE.size() < MOST_COPIES
            && rows + slice.weight() <= MOST_ROWS
            && room >= slice.weight() * DataFile.BYTES_THAT_WEIGH_A_ROW;
    return fits ? room : 0;
  }
}
