package dev.lakehop.ingest.tree;

import dev.lakehop.pipeline.Location;
import dev.lakehop.streaming.stage.StageContext;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** A folder and its sub-folders, less hidden and temporary files. A name is never a pattern. */
public sealed interface FileTree extends Serializable permits LocalTree, HadoopTree {
  Pattern LEFT_ALONE =
      Pattern.compile(
          "(?is)([._]|~\\$).*|.*(~|\\.(tmp|temp|part|partial|filepart|crdownload|_COPYING_))");

  /** The tree at a location, less the pipeline's own state if that lies inside. */
  static FileTree at(Location root, StageContext context) {
    return root.local().isPresent()
        ? new LocalTree(root.text(), context.pipeline().state().text())
        : new HadoopTree(root, context.pipeline().state(), context.hadoop());
  }

  static boolean isLeftAlone(String name) {
    return LEFT_ALONE.matcher(name).matches();
  }

  /** All its files, or nothing if the folder is not there. */
  Optional<List<Sighting>> list() throws IOException;

  Optional<Sighting> find(String path) throws IOException;

  OpenFile open(String path) throws IOException;

  /** The path from the root as a person would write it. */
  String readable(String path);

  /** The whole path, for messages. */
  String shown(String path);

  /** The path for a reader that needs one of Hadoop's, if it can have one. */
  Optional<org.apache.hadoop.fs.Path> forHadoop(String path);

  Configuration hadoop();

  /** A file that stays the same file if it is renamed. */
  interface OpenFile extends Closeable {
    /** Reads some bytes from a position, or gives -1 at the end. */
    int read(long position, byte[] bytes, int offset, int most) throws IOException;
  }
}
