package dev.lakehop.ingest.files;

import dev.lakehop.ingest.content.Content;
import dev.lakehop.ingest.format.Rules;
import dev.lakehop.ingest.tree.FileTree;
import dev.lakehop.ingest.tree.Sighting;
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

  boolean finds(Known file) {
    Optional<Content> found = find(file);
    found.ifPresent(Content::close);
    return found.isPresent();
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
