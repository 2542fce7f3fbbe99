package dev.lakehop.writer.files;

/** The different values of a column in one row group, numbered in the order in which they came. */
final class Dictionary {
  /**
   * Values that were chosen to collide would make each look-up long, so the dictionary gives up.
   */
  private static final int LONGEST_SEARCH = 200;

  private final Values entries = new Values();

  /** A value's hash in the high half and its number, from one, in the low; zero if free. */
  private long[] slots = new long[64];

  Values entries() {
    return entries;
  }

  /** Puts each value's number in the array, and tells whether that could be done. */
  boolean number(Values values, int[] numbers) {
    for (int place = 0; place < values.size(); place++) {
      if (entries.size() * 2 >= slots.length) {
        grow();
      }
      int hash = values.hash(place);
      int at = hash & (slots.length - 1);
      for (int steps = 0; slots[at] != 0 && !holds(slots[at], hash, values, place); steps++) {
        if (steps == LONGEST_SEARCH) {
          return false;
        }
        at = (at + 1) & (slots.length - 1);
      }
      if (slots[at] == 0) {
        entries.add(values, place);
        slots[at] = (long) hash << Integer.SIZE | entries.size();
      }
      numbers[place] = (int) slots[at] - 1;
    }
    return true;
  }

  private boolean holds(long slot, int hash, Values values, int place) {
    return (int) (slot >> Integer.SIZE) == hash && entries.same((int) slot - 1, values, place);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[old.length * 4];
    for (long taken : old) {
      if (taken != 0) {
        int at = (int) (taken >> Integer.SIZE) & (slots.length - 1);
        while (slots[at] != 0) {
          at = (at + 1) & (slots.length - 1);
        }
        slots[at] = taken;
      }
    }
  }
}
