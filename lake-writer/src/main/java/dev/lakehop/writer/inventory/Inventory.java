package dev.lakehop.writer.inventory;

import dev.lakehop.writer.change.Shard;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The files that make up a Hudi table now. The writer never has to list the table to know them. */
public final class Inventory {
  private final Map<String, FileGroup> groups = new LinkedHashMap<>();
  private final List<DeletesFile> deletes;

  public Inventory(List<FileGroup> groups, List<DeletesFile> deletes) {
    groups.forEach(group -> this.groups.put(group.id().fileId(), group));
    this.deletes = new ArrayList<>(deletes);
  }

  public List<FileGroup> groups() {
    return List.copyOf(groups.values());
  }

  public Optional<FileGroup> group(String fileId) {
    return Optional.ofNullable(groups.get(fileId));
  }

  /** Oldest first. */
  public List<DeletesFile> deletes() {
    return List.copyOf(deletes);
  }

  public long rows() {
    return groups.values().stream().mapToLong(FileGroup::rows).sum();
  }

  /** The most shards that any file was written with. */
  public int shards() {
    return Stream.concat(
            groups.values().stream().map(group -> group.id().shard()),
            deletes.stream().map(DeletesFile::shard))
        .mapToInt(Shard::of)
        .max()
        .orElse(1);
  }

  /** Takes in a commit's files. */
  public void add(List<GroupWrite> writes, List<DeletesFile> remembered) {
    for (GroupWrite write : writes) {
      String id = write.group().fileId();
      FileGroup before =
          groups.getOrDefault(id, new FileGroup(write.group(), write.file(), List.of(), 0));
      groups.put(id, before.with(write));
    }
    for (DeletesFile file : remembered) {
      deletes.removeIf(earlier -> file.replaces().contains(earlier.path()));
      deletes.add(file);
    }
  }
}
