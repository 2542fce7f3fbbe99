package dev.lakehop.writer.files;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/** Values in Parquet's plain encoding, one after the other, each known by its place. */
final class Values {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] array = new byte[256];
  private int[] starts = new int[32];
  private int size;

  int size() {
    return size;
  }

  int bytes() {
    return starts[size];
  }

  BytesInput plain() {
    return BytesInput.from(array, 0, bytes());
  }

  void truncate(int values) {
    size = values;
  }

  /** Adds a number's lowest bytes, the lowest first. */
  void add(long number, int width) {
    int at = append(width);
    LONGS.set(array, at, number);
  }

  /** Adds a string, which its length leads. */
  void add(Object base, long offset, int length) {
    int at = append(Integer.BYTES + length);
    LONGS.set(array, at, (long) length);
    if (base instanceof byte[] bytes) {
      System.arraycopy(
          bytes, (int) (offset - Platform.BYTE_ARRAY_OFFSET), array, at + Integer.BYTES, length);
    } else {
      Platform.copyMemory(
          base, offset, array, (long) Platform.BYTE_ARRAY_OFFSET + at + Integer.BYTES, length);
    }
  }

  void add(Values other, int place) {
    int length = other.starts[place + 1] - other.starts[place];
    int at = append(length);
    System.arraycopy(other.array, other.starts[place], array, at, length);
  }

  /** Makes room for a value, and for a whole long to be written at its start. */
  private int append(int length) {
    int at = starts[size];
    if (at + length + Long.BYTES > array.length) {
      array = Arrays.copyOf(array, Math.max(array.length * 2, at + length + Long.BYTES));
    }
    if (++size == starts.length) {
      starts = Arrays.copyOf(starts, size * 2);
    }
    starts[size] = at + length;
    return at;
  }

  int hash(int place) {
    return Murmur3_x86_32.hashUnsafeBytes(
        array,
        (long) Platform.BYTE_ARRAY_OFFSET + starts[place],
        starts[place + 1] - starts[place],
        0);
  }

  boolean same(int place, Values other, int otherPlace) {
    return Arrays.equals(
        array,
        starts[place],
        starts[place + 1],
        other.array,
        other.starts[otherPlace],
        other.starts[otherPlace + 1]);
  }

  /** Of values that are booleans, one. */
  int bit(int place) {
    return array[starts[place]];
  }

  /** Of values that are strings, the least and the greatest; none if there are no values. */
  List<byte[]> extremes() {
    int least = 0;
    int most = 0;
    for (int place = 1; place < size; place++) {
      if (compare(place, least) < 0) {
        least = place;
      } else if (compare(place, most) > 0) {
        most = place;
      }
    }
    return IntStream.of(least, most)
        .filter(place -> place < size)
        .mapToObj(
            place -> Arrays.copyOfRange(array, starts[place] + Integer.BYTES, starts[place + 1]))
        .toList();
  }

  private int compare(int one, int other) {
    return Arrays.compareUnsigned(
        array,
        starts[one] + Integer.BYTES,
        starts[one + 1],
        array,
        starts[other] + Integer.BYTES,
        starts[other + 1]);
  }
}
