package dev.lakehop.broker;

import dev.lakehop.pipeline.LakehopException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * One process's use of the embedded broker of a folder. The first user starts it, later ones share
 * it, and it ends with the last, however that one ends.
 */
public final class EmbeddedBroker implements AutoCloseable {
  private final BrokerFolder folder;
  private final FileChannel share;
  private final int port;

  /**
   * How a broker is started, if none runs.
   *
   * @param port 0 for any free one
   * @param sync whether it syncs before it acknowledges, which a broker with no replica must
   */
  public record Settings(int port, boolean sync) {
    public static final Settings DEFAULT = new Settings(0, true);
  }

  private EmbeddedBroker(BrokerFolder folder, FileChannel share, int port) {
    this.folder = folder;
    this.share = share;
    this.port = port;
  }

  /** Returns once the broker serves. */
  public static EmbeddedBroker join(Path data, Settings settings) {
    try {
      BrokerFolder folder = BrokerFolder.create(data);
      FileChannel share = folder.usersLock();
      try (FileChannel turn = folder.startLock();
          FileLock mine = turn.lock()) {
        // A broker that is ending holds this lock, so once we have a share, none will end.
        share.lock(0, Long.MAX_VALUE, true);
        return new EmbeddedBroker(folder, share, awaitPort(folder, settings));
      } catch (IOException | RuntimeException e) {
        share.close();
        throw e;
      }
    } catch (IOException e) {
      throw new LakehopException(
          "cannot start the embedded broker in %s: %s".formatted(data, e), e);
    }
  }

  private static int awaitPort(BrokerFolder folder, Settings settings) throws IOException {
    Process started = null;
    while (true) {
      if (started == null && !isRunning(folder)) {
        Files.deleteIfExists(folder.portFile());
        started = launch(folder, settings);
      }
      if (Files.exists(folder.portFile())) {
        return Integer.parseInt(Files.readString(folder.portFile()));
      }
      if (started != null && !started.isAlive()) {
        throw new LakehopException("the embedded broker could not start. See " + folder.log());
      }
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  private static boolean isRunning(BrokerFolder folder) throws IOException {
    try (FileChannel server = folder.serverLock()) {
      return server.tryLock() == null;
    }
  }

  private static Process launch(BrokerFolder folder, Settings settings) throws IOException {
    if (settings.port() != 0) {
      requireFree(settings.port());
    }
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xms256m",
            "-Xmx1g",
            "-XX:+UseSerialGC",
            // Optimising the code that starts a broker would take a core from the first batches.
            "-XX:Tier4InvocationThreshold=30000",
            "-XX:Tier4MinInvocationThreshold=5000",
            "-XX:Tier4CompileThreshold=100000",
            "-XX:Tier4BackEdgeThreshold=200000",
            "-XX:-UsePerfData",
            "-XX:SharedArchiveFile=" + System.getProperty("lakehop.broker.archive", ""),
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-cp",
            classPath(),
            "dev.lakehop.broker.BrokerServer",
            folder.root().toString(),
            String.valueOf(settings.port()),
            String.valueOf(settings.sync()))
        .redirectErrorStream(true)
        .redirectOutput(folder.log().toFile())
        .start();
  }

  private static void requireFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      probe.setReuseAddress(true);
    } catch (IOException e) {
      throw new LakehopException("cannot use port %d: %s".formatted(port, e.getMessage()), e);
    }
  }

  /** This module, and the server's jars from the folder that the launcher names. */
  private static String classPath() {
    String jars = System.getProperty("lakehop.broker");
    if (jars == null) {
      throw new LakehopException(
          "this program has no embedded broker: give the pipeline a \"kafka\" block");
    }
    URL self = EmbeddedBroker.class.getProtectionDomain().getCodeSource().getLocation();
    return jars + File.separator + "*" + File.pathSeparator + Path.of(URI.create(self.toString()));
  }

  public int port() {
    return port;
  }

  public Map<String, String> clientProperties() {
    return Map.of("bootstrap.servers", "127.0.0.1:" + port);
  }

  public boolean isRunning() {
    try {
      return isRunning(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts the broker again, on the same port, if it has died. Tells whether we still use it. */
  public synchronized boolean revive() {
    if (share.isOpen() && !isRunning()) {
      try (FileChannel turn = folder.startLock();
          FileLock mine = turn.lock()) {
        if (awaitPort(folder, new Settings(port, true)) != port) {
          throw new LakehopException(
              "the embedded broker died, and is back on another port. Start this command again");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return share.isOpen();
  }

  /** Leaves the broker. Its last user waits for it to end. */
  @Override
  public synchronized void close() {
    try (FileChannel turn = folder.startLock();
        FileLock mine = turn.lock()) {
      share.close();
      if (!hasOtherUsers()) {
        try (FileChannel server = folder.serverLock()) {
          server.lock();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean hasOtherUsers() throws IOException {
    try (FileChannel users = folder.usersLock()) {
      // The lock is refused if others have shares, but also if the broker has taken it to end.
      return users.tryLock() == null
          && users.tryLock(0, Long.MAX_VALUE, true) != null
          && isRunning(folder);
    }
  }
}
