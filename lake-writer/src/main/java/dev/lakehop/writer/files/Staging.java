package dev.lakehop.writer.files;

import java.io.OutputStream;
import java.io.Serializable;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskFailureListener;

/**
 * Where tasks write, out of readers' sight. Each attempt's files have names of their own, so only
 * those of the attempt that Spark accepts are ever published.
 */
public record Staging(Broadcast<SerializableConfiguration> settings, String table, String folder)
    implements Serializable {
  public Configuration hadoop() {
    return settings.value().value();
  }

  /** A file of the table, by its path below the table's. */
  public Path inTable(String path) {
    return new Path(table + "/" + path);
  }

  /** A new path, below the table's. */
  public String newFile() {
    return folder + "/" + UUID.randomUUID();
  }

  /** Creates a file, which is closed at the task's end if the task fails first. */
  public OutputStream create(String path) {
    Path file = inTable(path);
    OutputStream out = Io.get(() -> file.getFileSystem(hadoop()).create(file));
    TaskContext.get()
        .addTaskFailureListener((TaskFailureListener) (task, failure) -> IOUtils.closeStream(out));
    return out;
  }
}
