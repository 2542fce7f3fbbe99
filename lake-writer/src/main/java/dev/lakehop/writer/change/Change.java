package dev.lakehop.writer.change;

import dev.lakehop.streaming.codec.Bytes;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * What one record asks of the table, valid until the next is decoded. It is a row only in name, so
 * that it can pass from a stage's source to its sink.
 */
final class Change extends GenericInternalRow {
  final Bytes order = new Bytes(16);
  Action action = Action.PUT;
  UTF8String key = UTF8String.EMPTY_UTF8;
  UTF8String folder = UTF8String.EMPTY_UTF8;
  UnsafeRow row = new UnsafeRow(0);

  Change() {
    super(0);
  }
}
