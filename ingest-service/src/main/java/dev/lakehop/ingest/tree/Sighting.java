package dev.lakehop.ingest.tree;

import java.io.Serializable;

/**
 * A file as a listing shows it.
 *
 * @param path from the tree's root, in the tree's own spelling
 * @param modified in microseconds since 1970
 * @param inode what a rename keeps, or empty where the file system has no such thing
 */
public record Sighting(String path, long size, long modified, String inode)
    implements Serializable {
  /** Whether this may be the earlier file under any name, as it was or with more at its end. */
  public boolean follows(Sighting earlier) {
    return inode.equals(earlier.inode) && (size > earlier.size || sameAgeAndSize(earlier));
  }

  public boolean sameAgeAndSize(Sighting other) {
    return size == other.size && modified == other.modified;
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
