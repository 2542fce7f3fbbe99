package dev.lakehop.writer.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.GroupId;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.TableFolder;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.model.HoodiePartitionMetadata;

/**
 * A table's partition folders. Hudi's readers pass over a folder without its mark, and adding to a
 * file group reads none of its files, so one that was removed by hand would swallow new rows.
 */
record Partitions(TableFolder folder, Inventory inventory) {
  /** Marks the writes' new partitions, and stops the stage if what they add to is gone. */
  void admit(Publication publication, List<GroupWrite> writes, int depth) {
    Set<String> known = folders();
    Set<String> marked = new HashSet<>();
    Set<String> needed = new HashSet<>();
    for (GroupWrite write : writes) {
      String partition = write.group().folder();
      inventory.group(write.group().fileId()).ifPresent(group -> needed.add(group.base().path()));
      if (known.contains(partition)) {
        needed.add(mark(partition));
      } else if (marked.add(partition)) {
        String text = "commitTime=%s\npartitionDepth=%d\n".formatted(write.file().instant(), depth);
        publication.addRecord(mark(partition), text.getBytes(UTF_8));
      }
    }
    Optional<String> gone = firstGone(needed);
    if (gone.isPresent()) {
      throw new LakehopException(gone.get());
    }
  }

  /** Tells of a partition that has been removed. */
  Optional<String> firstGone() {
    return firstGone(folders().stream().map(Partitions::mark).toList());
  }

  private Optional<String> firstGone(Collection<String> files) {
    return files.parallelStream()
        .filter(file -> !folder.exists(file))
        .min(Comparator.naturalOrder())
        .map(file -> DataFile.advice(folder.path(file), "is gone"));
  }

  private Set<String> folders() {
    return inventory.groups().stream()
        .map(group -> group.id().folder())
        .collect(Collectors.toSet());
  }

  private static String mark(String partition) {
    return GroupId.path(partition, HoodiePartitionMetadata.HOODIE_PARTITION_METAFILE_PREFIX);
  }
}
