package dev.lakehop.lake.table;

import java.util.Arrays;
import org.apache.spark.sql.execution.vectorized.Dictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;

/**
 * The dictionary of one text column in one row group. Spark's own copies an entry out of its page
 * each time that a row is asked for it, and this one does so once.
 */
final class KeptTexts implements Dictionary {
  private static final byte[] UNREAD = {};

  private final WritableColumnVector column;
  private byte[][] entries = {UNREAD};

  KeptTexts(WritableColumnVector column) {
    this.column = column;
  }

  /** Stands in for Spark's dictionary in the batch that has just been read. */
  void serve(int rows) {
    if (!column.hasDictionary()) {
      return;
    }
    WritableColumnVector ids = column.getDictionaryIds();
    for (int row = 0; row < rows; row++) {
      if (!column.isNullAt(row)) {
        int id = ids.getDictId(row);
        if (id >= entries.length) {
          int known = entries.length;
          entries = Arrays.copyOf(entries, 2 * id);
          Arrays.fill(entries, known, entries.length, UNREAD);
        }
        // Asking its length draws each entry into the CPU's cache, here where the waits overlap.
        if (entries[id].length == 0) {
          entries[id] = column.getBinary(row);
        }
      }
    }
    column.setDictionary(this);
  }

  @Override
  public byte[] decodeToBinary(int id) {
    return entries[id];
  }

  @Override
  public int decodeToInt(int id) {
    throw notText();
  }

  @Override
  public long decodeToLong(int id) {
    throw notText();
  }

  @Override
  public float decodeToFloat(int id) {
    throw notText();
  }

  @Override
  public double decodeToDouble(int id) {
    throw notText();
  }

  private static UnsupportedOperationException notText() {
    return new UnsupportedOperationException("the column holds text");
  }
}
