package dev.lakehop.writer.inventory;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** The files that hold a group's present rows: a base file, and the logs since, oldest first. */
public record FileGroup(GroupId id, DataFile base, List<DataFile> logs, long rows)
    implements Serializable {
  public List<DataFile> files() {
    return Stream.concat(Stream.of(base), logs.stream()).toList();
  }

  public long logEntries() {
    return logs.stream().mapToLong(DataFile::entries).sum();
  }

  public long bytes() {
    return base.bytes() + logs.stream().mapToLong(DataFile::bytes).sum();
  }

  /** The group without the logs that came after an instant. */
  public FileGroup before(String instant) {
    return new FileGroup(
        id, base, logs.stream().filter(log -> log.instant().compareTo(instant) < 0).toList(), rows);
  }

  public FileGroup with(GroupWrite write) {
    DataFile file = write.file();
    long now = rows + write.tally().growth();
    if (!file.base()) {
      return new FileGroup(id, base, Stream.concat(logs.stream(), Stream.of(file)).toList(), now);
    }
    return new FileGroup(
        id,
        file,
        logs.stream().filter(l -> l.instant().compareTo(file.instant()) > 0).toList(),
        now);
  }
}
