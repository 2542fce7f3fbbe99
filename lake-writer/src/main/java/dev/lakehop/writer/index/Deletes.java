package dev.lakehop.writer.index;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.change.Ints;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.publish.Formats;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * The files that remember the {@code order_by} of keys that {@code delete_when} removed, of which
 * the table's own files keep no trace. An entry with no order forgets its key again.
 */
public final class Deletes {
  private static final int FORMAT = 1;

  private Deletes() {}

  /** Applies a file's entries to the keys of the shard that have no row. */
  public static void read(Staging table, DeletesFile file, Shard shard, KeyMap keys) {
    Path path = table.inTable(file.path());
    try (InputStream raw = path.getFileSystem(table.hadoop()).open(path);
        DataInputStream in =
            new DataInputStream(new BufferedInputStream(new GZIPInputStream(raw)))) {
      Formats.require(in.readInt(), FORMAT);
      for (long left = file.entries(); left > 0; left--) {
        UTF8String key = UTF8String.fromBytes(in.readNBytes(in.readInt()));
        UTF8String order = UTF8String.fromBytes(in.readNBytes(in.readInt()));
        if (shard.holds(key) && keys.number(keys.add(key, order.numBytes())) < 0) {
          keys.put(key, order, order.numBytes() == 0 ? KeyMap.ABSENT : KeyIndex.DELETED);
        }
      }
      // Reading to the end checks the sum.
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new LakehopException(
          "%s, which remembers deleted keys, cannot be read. Restore it".formatted(path), e);
    }
  }

  /**
   * Writes what a batch has changed, together with the shard's latest files as far as they are not
   * much larger. That keeps the number of files logarithmic.
   *
   * @param changed addresses in the index
   */
  public static DeletesFile write(
      Staging table, String staged, String path, ShardState state, KeyIndex index, Ints changed)
      throws IOException {
    List<DeletesFile> files = state.deletes();
    int kept = files.size();
    long entries = changed.size();
    while (kept > 0
        && files.get(kept - 1).shard().equals(state.shard())
        && files.get(kept - 1).entries() <= 2 * entries) {
      entries += files.get(--kept).entries();
    }
    List<DeletesFile> absorbed = files.subList(kept, files.size());
    try (KeyMap merged = new KeyMap();
        DataOutputStream out =
            new DataOutputStream(
                new BufferedOutputStream(new GZIPOutputStream(table.create(staged))))) {
      absorbed.forEach(file -> read(table, file, state.shard(), merged));
      KeyMap keys = index.keys();
      for (int i = 0; i < changed.size(); i++) {
        int address = changed.get(i);
        boolean deleted = keys.number(address) == KeyIndex.DELETED;
        merged.put(
            keys.key(address),
            deleted ? keys.order(address) : UTF8String.EMPTY_UTF8,
            deleted ? KeyIndex.DELETED : KeyMap.ABSENT);
      }
      boolean oldest = kept == 0;
      int[] addresses =
          merged.addresses().filter(a -> !oldest || merged.number(a) == KeyIndex.DELETED).toArray();
      out.writeInt(FORMAT);
      for (int address : addresses) {
        for (UTF8String part : List.of(merged.key(address), merged.order(address))) {
          out.writeInt(part.numBytes());
          part.writeTo(out);
        }
      }
      return new DeletesFile(
          path, state.shard(), addresses.length, absorbed.stream().map(DeletesFile::path).toList());
    }
  }
}
