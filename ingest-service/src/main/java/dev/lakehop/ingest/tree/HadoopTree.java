package dev.lakehop.ingest.tree;

import dev.lakehop.pipeline.Location;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/** A folder on any of Hadoop's file systems. */
final class HadoopTree implements FileTree {
  private final Location root;
  private final Location state;
  private final SerializableConfiguration settings;

  HadoopTree(Location root, Location state, Configuration settings) {
    this.root = root;
    this.state = state;
    this.settings = new SerializableConfiguration(settings);
  }

  private Path resolve(String path) {
    return new Path(root.resolve(path).text());
  }

  private FileSystem files() throws IOException {
    return resolve("").getFileSystem(hadoop());
  }

  @Override
  public Optional<List<Sighting>> list() throws IOException {
    List<Sighting> found = new ArrayList<>();
    return walk("", found) ? Optional.of(found) : Optional.empty();
  }

  private boolean walk(String folder, List<Sighting> found) throws IOException {
    FileStatus[] children;
    try {
      children = files().listStatus(resolve(folder));
    } catch (FileNotFoundException e) {
      return false;
    }
    for (FileStatus child : children) {
      String path = folder + child.getPath().getName();
      if (FileTree.isLeftAlone(child.getPath().getName()) || root.resolve(path).equals(state)) {
        continue;
      }
      if (child.isDirectory()) {
        walk(path + "/", found);
      } else {
        found.add(sighting(path, child));
      }
    }
    return true;
  }

  private static Sighting sighting(String path, FileStatus file) {
    return new Sighting(path, file.getLen(), file.getModificationTime() * 1000, "");
  }

  @Override
  public Optional<Sighting> find(String path) throws IOException {
    try {
      return Optional.of(files().getFileStatus(resolve(path)))
          .filter(FileStatus::isFile)
          .map(file -> sighting(path, file));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public OpenFile open(String path) throws IOException {
    FSDataInputStream file = files().open(resolve(path));
    return new OpenFile() {
      @Override
      public int read(long position, byte[] bytes, int offset, int most) throws IOException {
        // A seek keeps an object store's download going, where a positioned read starts another.
        try {
          if (file.getPos() != position) {
            file.seek(position);
          }
        } catch (EOFException pastTheEnd) {
          return -1;
        }
        return file.read(bytes, offset, most);
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }

  @Override
  public String readable(String path) {
    return path;
  }

  @Override
  public String shown(String path) {
    return root.resolve(path).text().replaceFirst("(?<=://)[^/@]*:[^/@]*@", "");
  }

  @Override
  public Optional<Path> forHadoop(String path) {
    return Optional.of(resolve(path));
  }

  @Override
  public Configuration hadoop() {
    return settings.value();
  }
}
