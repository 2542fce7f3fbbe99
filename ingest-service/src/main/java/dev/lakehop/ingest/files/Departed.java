package dev.lakehop.ingest.files;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Known files that are no longer as they were last seen: grown, renamed, replaced or deleted. */
final class Departed {
  private final Map<Long, Known> byId = new LinkedHashMap<>();
  private final Map<String, Known> byPath = new HashMap<>();
  private final Map<String, Known> byInode = new HashMap<>();
  private final HeadIndex heads = new HeadIndex();

  /** Those that may yet turn up among the files that have changed. */
  private final Map<Long, Known> sought = new LinkedHashMap<>();

  void add(Known file) {
    remove(file.id());
    byId.put(file.id(), file);
    byPath.put(file.seen().path(), file);
    if (!file.seen().inode().isEmpty()) {
      byInode.put(file.seen().inode(), file);
    }
    heads.add(file);
    if (file.goneAt() == 0) {
      sought.put(file.id(), file);
    }
  }

  void remove(long id) {
    Known file = byId.remove(id);
    if (file == null) {
      return;
    }
    byPath.remove(file.seen().path(), file);
    byInode.remove(file.seen().inode(), file);
    heads.remove(file);
    sought.remove(file.id());
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  Optional<Known> at(String path) {
    return Optional.ofNullable(byPath.get(path));
  }

  /** Those whose path this is with more at its end, as log rotation names its copies. */
  List<Known> namesakes(String path) {
    return isEmpty()
        ? List.of()
        : IntStream.range(1, path.length())
            .mapToObj(end -> byPath.get(path.substring(0, end)))
            .filter(Objects::nonNull)
            .toList();
  }

  Optional<Known> withInode(String inode) {
    return Optional.ofNullable(byInode.get(inode));
  }

  List<Known> alike(byte[] head) {
    return heads.alike(head);
  }

  List<Known> sought() {
    return List.copyOf(sought.values());
  }

  List<Known> goneBefore(long millis) {
    return byId.values().stream()
        .filter(file -> file.goneAt() != 0 && file.goneAt() < millis)
        .toList();
  }
}
