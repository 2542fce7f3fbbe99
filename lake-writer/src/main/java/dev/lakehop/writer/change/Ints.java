package dev.lakehop.writer.change;

import java.util.Arrays;

/** A list of ints with no boxing, for millions of them. */
public final class Ints {
  private int[] values = new int[16];
  private int size;

  public int size() {
    return size;
  }

  public void add(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, size * 2);
    }
    values[size++] = value;
  }

  public int get(int index) {
    return values[index];
  }

  public void set(int index, int value) {
    values[index] = value;
  }
}
