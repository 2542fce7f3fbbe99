package dev.lakehop.writer.hudi;

import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;

/** A base or log file that a task is writing. Rows begin with Hudi's meta columns. */
interface RowFile {
  void write(InternalRow row) throws IOException;

  /** Closes it, and tells its size. */
  long finish() throws IOException;
}
