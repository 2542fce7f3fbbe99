package dev.lakehop.writer.inventory;

import dev.lakehop.lake.table.TableFile;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.files.Staging;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;

/**
 * A base or log file.
 *
 * @param path below the table's
 * @param entries how many rows and deletes it holds
 */
public record DataFile(String path, String instant, long bytes, long entries)
    implements Serializable {
  public boolean base() {
    return path.endsWith(".parquet");
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The same file in another place. */
  public DataFile at(String other) {
    return new DataFile(other, instant, bytes, entries);
  }

  /** Opens it in a task. Hudi's own readers would pass over a log file that is gone or cut. */
  public TableFile open(Staging table) {
    Path file = table.inTable(path);
    String fault;
    try {
      long found = file.getFileSystem(table.hadoop()).getFileStatus(file).getLen();
      if (found == bytes) {
        return TableFile.open(table.hadoop(), file);
      }
      fault = "has %d bytes and not %d".formatted(found, bytes);
    } catch (FileNotFoundException e) {
      fault = "is gone";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    throw new LakehopException(advice(file, fault));
  }

  /** What to tell of a file of the table that is not as it was written. */
  public static String advice(Path file, String fault) {
    return "%s %s. Restore it, or write the topic to a new path".formatted(file, fault);
  }
}
