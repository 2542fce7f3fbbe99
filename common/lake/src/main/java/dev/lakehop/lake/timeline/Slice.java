package dev.lakehop.lake.timeline;

import java.io.Serializable;
import java.util.List;

/**
 * A file group as it was in one version of the table.
 *
 * @param files the base file if there is one, and then the logs, oldest first
 * @param newest none of its rows has a later commit time
 */
public record Slice(FileGroup group, List<DataFile> files, Version version, String newest)
    implements Serializable {
  public boolean hasLogs() {
    return !files.isEmpty() && files.getLast().isLog();
  }

  public long weight() {
    return files.stream().mapToLong(DataFile::weight).sum();
  }
}
