package dev.lakehop.streaming.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Arrays;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** A growing buffer that is reused from record to record. */
public final class Bytes {
  private byte[] array;
  private int size;

  public Bytes(int capacity) {
    array = new byte[capacity];
  }

  public Bytes clear() {
    size = 0;
    return this;
  }

  public int size() {
    return size;
  }

  /** The storage, whose first {@link #size} bytes count. A write may replace it. */
  public byte[] array() {
    return array;
  }

  /** The content without a copy, valid until the next write. */
  public UTF8String view() {
    return UTF8String.fromBytes(array, 0, size);
  }

  public byte[] copy() {
    return Arrays.copyOf(array, size);
  }

  public Bytes add(char ascii) {
    reserve(1);
    array[size++] = (byte) ascii;
    return this;
  }

  public Bytes add(byte[] bytes) {
    return add(bytes, 0, bytes.length);
  }

  public Bytes add(byte[] bytes, int from, int to) {
    reserve(to - from);
    System.arraycopy(bytes, from, array, size, to - from);
    size += to - from;
    return this;
  }

  public Bytes add(String text) {
    return add(text.getBytes(UTF_8));
  }

  public Bytes add(UTF8String text) {
    reserve(text.numBytes());
    text.writeToMemory(array, (long) Platform.BYTE_ARRAY_OFFSET + size);
    size += text.numBytes();
    return this;
  }

  /**
   * Adds text in quotes, unless it has a byte that JSON must escape. Most texts are so short that
   * checking and copying them in one loop costs less than a call to copy memory.
   */
  boolean addIfPlain(UTF8String text) {
    Object base = text.getBaseObject();
    long from = text.getBaseOffset();
    int length = text.numBytes();
    reserve(Math.addExact(length, 2));
    byte[] to = array;
    int start = size + 1;
    long marks = 0;
    if (length < Long.BYTES) {
      for (int i = 0; i < length; i++) {
        byte letter = Platform.getByte(base, from + i);
        marks |= (letter & 0xFF) < ' ' || letter == '"' || letter == '\\' ? 1 : 0;
        to[start + i] = letter;
      }
    } else {
      for (int i = 0; i < length; i += Long.BYTES) {
        int at = Math.min(i, length - Long.BYTES);
        long word = Platform.getLong(base, from + at);
        marks |= Words.escapable(word);
        Platform.putLong(to, (long) Platform.BYTE_ARRAY_OFFSET + start + at, word);
      }
    }
    if (marks != 0) {
      return false;
    }
    to[size] = '"';
    to[start + length] = '"';
    size += length + 2;
    return true;
  }

  /** Adds four bytes, the highest first. */
  public Bytes addInt(int value) {
    reserve(4);
    for (int shift = 24; shift >= 0; shift -= 8) {
      array[size++] = (byte) (value >>> shift);
    }
    return this;
  }

  /** Adds a number in decimal digits. */
  public Bytes addNumber(long value) {
    reserve(20);
    size = NumberOutput.outputLong(value, array, size);
    return this;
  }

  /** Adds the last {@code width} digits of a number that is not negative. */
  public Bytes addDigits(long value, int width) {
    reserve(width);
    long rest = value;
    for (int i = size + width - 1; i >= size; i--) {
      array[i] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    size += width;
    return this;
  }

  /** Adds a number from 0 to 99 as two digits, after a separator. */
  Bytes addPair(char separator, int value) {
    reserve(3);
    int tens = value / 10;
    array[size] = (byte) separator;
    array[size + 1] = (byte) ('0' + tens);
    array[size + 2] = (byte) ('0' + value - 10 * tens);
    size += 3;
    return this;
  }

  /** Puts a point before the last digits. */
  void insertPoint(int digits) {
    reserve(1);
    int at = size++;
    for (int left = digits; left > 0; left--, at--) {
      array[at] = array[at - 1];
    }
    array[at] = '.';
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  private void reserve(int more) {
    if (more > array.length - size) {
      grow(more);
    }
  }

  private void grow(int more) {
    array = Arrays.copyOf(array, Math.max(array.length * 2, Math.addExact(size, more)));
  }

  @Override
  public String toString() {
    return new String(array, 0, size, UTF_8);
  }
}
