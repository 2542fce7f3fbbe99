package dev.lakehop.lake.read;

import dev.lakehop.streaming.codec.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Rows by key, in a scratch file with an index in memory. The file has no name once it is open, so
 * nothing is left behind when the process is killed.
 */
final class DiskRows implements AutoCloseable {
  private static final int HEAD = 2 * Integer.BYTES;
  private static final int BUFFER_BYTES = 64 << 10;

  private final FileChannel file;
  private final Bytes unwritten = new Bytes(256);
  private long written;
  private int size;

  /** In open addressing: a key's hash, and below it one more than its record's place. */
  private long[] slots = new long[1024];

  DiskRows() throws IOException {
    file =
        FileChannel.open(
            Files.createTempFile(folder(), "rows", ""),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  static Path folder() {
    return Path.of(Utils.getLocalDir(SparkEnv.get().conf()));
  }

  /** With those of rows that have been replaced. Records must begin below 4 GB. */
  long bytes() {
    return written + unwritten.size();
  }

  /** A null row removes the key's. */
  void put(UTF8String key, @Nullable UnsafeRow row) throws IOException {
    int hash = hash(key);
    int at = find(key, hash);
    size += slots[at] == 0 ? 1 : 0;
    slots[at] = (long) hash << Integer.SIZE | (bytes() + 1);
    unwritten.addInt(key.numBytes()).addInt(row == null ? 0 : row.getSizeInBytes()).add(key);
    if (row != null) {
      unwritten.add(
          UTF8String.fromAddress(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes()));
    }
    if (unwritten.size() >= BUFFER_BYTES) {
      flush();
    }
    if (size > slots.length / 4 * 3) {
      grow();
    }
  }

  @Nullable UnsafeRow get(UTF8String key, int columns) throws IOException {
    long slot = slots[find(key, hash(key))];
    int length = slot == 0 ? 0 : read(place(slot), HEAD).getInt(Integer.BYTES);
    if (length == 0) {
      return null;
    }
    UnsafeRow row = new UnsafeRow(columns);
    row.pointTo(read(place(slot) + HEAD + key.numBytes(), length).array(), length);
    return row;
  }

  private int find(UTF8String key, int hash) throws IOException {
    int mask = slots.length - 1;
    int at = hash & mask;
    while (slots[at] != 0 && !(hashIn(slots[at]) == hash && isAt(key, place(slots[at])))) {
      at = (at + 1) & mask;
    }
    return at;
  }

  private boolean isAt(UTF8String key, long place) throws IOException {
    return read(place, HEAD).getInt(0) == key.numBytes()
        && key.equals(UTF8String.fromBytes(read(place + HEAD, key.numBytes()).array()));
  }

  private ByteBuffer read(long place, int length) throws IOException {
    if (place >= written) {
      flush();
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, place + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes;
  }

  private void flush() throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(unwritten.array(), 0, unwritten.size());
    while (bytes.hasRemaining()) {
      written += file.write(bytes);
    }
    unwritten.clear();
  }

  private void grow() {
    long[] larger = new long[2 * slots.length];
    int mask = larger.length - 1;
    for (long slot : slots) {
      if (slot != 0) {
        int at = hashIn(slot) & mask;
        while (larger[at] != 0) {
          at = (at + 1) & mask;
        }
        larger[at] = slot;
      }
    }
    slots = larger;
  }

  private static int hash(UTF8String key) {
    return (int) XXH64.hashUTF8String(key, 0);
  }

  private static int hashIn(long slot) {
    return (int) (slot >>> Integer.SIZE);
  }

  private static long place(long slot) {
    return Integer.toUnsignedLong((int) slot) - 1;
  }

  @Override
  public void close() {
    IOUtils.closeStream(file);
  }
}
