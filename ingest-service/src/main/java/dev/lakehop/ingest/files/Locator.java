package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
import dev.lakehop.streaming.format.Rules;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Opens the file that a batch was planned on, even if it has been renamed since. */
record Locator(FileTree tree, Rules rules, String stage) implements Serializable {
  /** Throws if the file is gone, or no longer holds what it did. */
  Content open(Known file) {
    return find(file).orElseThrow(() -> LostFiles.stop(List.of(file), tree, stage));
  }

  /**
   * Whether the slice's file can still be had.
   *
   * @param exactly whether it must give the very records that it gave before
   */
  boolean finds(Slice slice, boolean exactly) {
    Optional<Content> found = find(slice.file());
    if (found.isEmpty()) {
      return false;
    }
    try (Content content = found.get()) {
      return !exactly || !mayBeEdited(slice, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An archive or a Parquet file shows any edit in its last bytes, which have been compared. */
  private boolean mayBeEdited(Slice slice, Content content) throws IOException {
    Known file = slice.file();
    if (slice.sum() != null) {
      return !slice.sum().equals(Forecast.sumOf(content, file, rules));
    }
    return Forecast.isPlainText(file, rules)
        && tree.find(content.seen().path())
            .filter(now -> now.path().equals(file.seen().path()))
            .filter(now -> now.size() == file.seen().size() && !now.sameAgeAndSize(file.seen()))
            .isPresent();
  }

  private Optional<Content> find(Known file) {
    Sighting planned = file.seen();
    try {
      Optional<Content> found = check(planned.path(), file);
      Iterator<Sighting> others =
          found.isPresent()
              ? Collections.emptyIterator()
              : tree.list().orElse(List.of()).stream()
                  .filter(other -> other.size() >= planned.size())
                  .sorted(Comparator.comparing(other -> !other.follows(planned)))
                  .iterator();
      while (found.isEmpty() && others.hasNext()) {
        found = check(others.next().path(), file);
      }
      return found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<Content> check(String path, Known file) throws IOException {
    Sighting planned = file.seen();
    Content content = null;
    boolean same = false;
    try {
      content =
          new Content(
              tree, new Sighting(path, planned.size(), planned.modified(), planned.inode()), rules);
      same = content.bears(file.stamp(), planned.size());
    } catch (IOException | UncheckedIOException e) {
      if (!Content.hasChanged(e)) {
        throw e;
      }
    } finally {
      if (content != null && !same) {
        content.close();
      }
    }
    return same ? Optional.ofNullable(content) : Optional.empty();
  }
}
