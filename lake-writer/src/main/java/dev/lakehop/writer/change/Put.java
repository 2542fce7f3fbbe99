package dev.lakehop.writer.change;

import java.nio.ByteOrder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** A view of a row to be written, as it travels: the row, its record key, and the key's length. */
public final class Put {
  private final UnsafeRow row;
  private UTF8String bytes = UTF8String.EMPTY_UTF8;

  public Put(int columns) {
    row = new UnsafeRow(columns);
  }

  public void pointTo(Object base, long offset, int length) {
    bytes = UTF8String.fromAddress(base, offset, length);
    row.pointTo(base, offset, length - Integer.BYTES - keyLength());
  }

  /** Points at the row of a change of a table with no key, in the task that decoded it. */
  public void pointTo(InternalRow change) {
    UnsafeRow decoded = ((Change) change).row;
    row.pointTo(decoded.getBaseObject(), decoded.getBaseOffset(), decoded.getSizeInBytes());
  }

  public UTF8String bytes() {
    return bytes;
  }

  public UnsafeRow row() {
    return row;
  }

  /** Empty if the table has no key. */
  public UTF8String key() {
    return UTF8String.fromAddress(
        bytes.getBaseObject(), bytes.getBaseOffset() + row.getSizeInBytes(), keyLength());
  }

  private int keyLength() {
    long at = bytes.getBaseOffset() + bytes.numBytes() - Integer.BYTES;
    int stored = Platform.getInt(bytes.getBaseObject(), at);
    return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? stored : Integer.reverseBytes(stored);
  }
}
