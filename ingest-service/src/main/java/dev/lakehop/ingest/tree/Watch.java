package dev.lakehop.ingest.tree;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.IOUtils;

/**
 * Hears from the kernel which files of a local tree change, so that a batch need not list the
 * others. It may miss some, as on a network disk, so the tree is still listed now and then.
 */
public final class Watch implements AutoCloseable {
  private static final long BETWEEN_WAKES_MS = 5;

  private final LocalTree tree;
  private final WatchService service;
  private final Map<WatchKey, Path> folders = new ConcurrentHashMap<>();
  private final Set<Path> watched = ConcurrentHashMap.newKeySet();
  private final Set<Path> changed = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean lostTrack = new AtomicBoolean();

  private Watch(LocalTree tree, WatchService service) {
    this.tree = tree;
    this.service = service;
  }

  /** Nothing if the tree is not local, or the kernel has no watch to spare. */
  public static Optional<Watch> over(FileTree tree, Runnable wake) {
    if (!(tree instanceof LocalTree local)) {
      return Optional.empty();
    }
    try {
      Watch watch = new Watch(local, FileSystems.getDefault().newWatchService());
      Thread thread = new Thread(() -> watch.listen(wake), "watch");
      thread.setDaemon(true);
      thread.start();
      return Optional.of(watch);
    } catch (IOException noneLeft) {
      return Optional.empty();
    }
  }

  private void listen(Runnable wake) {
    try {
      while (true) {
        for (WatchKey key = service.take(); key != null; key = service.poll()) {
          hear(key);
        }
        wake.run();
        Thread.sleep(BETWEEN_WAKES_MS);
      }
    } catch (ClosedWatchServiceException | InterruptedException closed) {
      lostTrack.set(true);
    }
  }

  private void hear(WatchKey key) {
    Path folder = folders.get(key);
    for (WatchEvent<?> event : key.pollEvents()) {
      if (folder == null || !(event.context() instanceof Path name)) {
        lostTrack.set(true);
      } else if (!watched.contains(folder.resolve(name))) {
        changed.add(folder.resolve(name));
      } else if (!event.kind().equals(ENTRY_MODIFY)) {
        lostTrack.set(true);
      }
    }
    if (!key.reset() && folder != null) {
      folders.remove(key);
      watched.remove(folder);
      lostTrack.set(true);
    }
  }

  private void register(Path folder) {
    try {
      folders.put(folder.register(service, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY), folder);
      watched.add(folder);
    } catch (IOException noneLeft) {
      // The next listing finds its changes.
    }
  }

  /** Lists the whole tree, and watches each folder. */
  public Optional<List<Sighting>> list() throws IOException {
    lostTrack.set(false);
    changed.clear();
    return tree.list(Path.of(tree.root()), this::register);
  }

  /** Whether only a listing can tell what has changed. */
  public boolean lostTrack() {
    return lostTrack.get();
  }

  /** The paths that have changed since the last call. */
  public List<String> changes() throws IOException {
    List<String> paths = new ArrayList<>();
    for (Path file : List.copyOf(changed)) {
      changed.remove(file);
      if (tree.isLeftAlone(file)) {
        continue;
      }
      if (Files.isDirectory(file)) {
        tree.list(file, this::register).orElse(List.of()).forEach(found -> paths.add(found.path()));
      } else {
        paths.add(tree.pathOf(file));
      }
    }
    return paths;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(service);
  }
}
