package dev.lakehop.writer.files;

import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** A file that a task is writing. */
public interface RowFile {
  /** Takes the values of the file's leading columns that are not constant, and the rest. */
  void write(InternalRow leading, UnsafeRow row) throws IOException;

  /** Closes it, and tells its size. */
  long finish() throws IOException;
}
