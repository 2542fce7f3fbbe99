package dev.lakehop.broker;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/**
 * A single-node KRaft broker on loopback, in a JVM and on a class path of its own. It ends when its
 * last user has gone.
 */
public final class BrokerServer {
  private BrokerServer() {}

  /** Takes the folder, the port (0 for any) and whether to sync before acknowledging. */
  public static void main(String[] arguments) {
    try {
      BrokerFolder folder = new BrokerFolder(Path.of(arguments[0]));
      serve(folder, Integer.parseInt(arguments[1]), Boolean.parseBoolean(arguments[2]));
      Runtime.getRuntime().halt(0);
    } catch (Throwable failure) {
      failure.printStackTrace(System.out);
      Runtime.getRuntime().halt(1);
    }
  }

  private static void serve(BrokerFolder folder, int wantedPort, boolean sync) throws IOException {
    // Ctrl-C reaches the whole process group, and the stages need the broker to stop cleanly.
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> outlive(main)));
    try (FileChannel running = folder.serverLock();
        FileLock held = running.lock();
        FileChannel users = folder.usersLock()) {
      int port = wantedPort != 0 ? wantedPort : freePort();
      Properties settings = settings(folder, port, sync);
      format(folder, settings);
      KafkaRaftServer server =
          new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
      server.startup();
      Path draft = Files.writeString(folder.root().resolve("port.new"), String.valueOf(port));
      Files.move(draft, folder.portFile(), StandardCopyOption.ATOMIC_MOVE);
      try (FileLock noUserLeft = users.lock()) {
        Files.deleteIfExists(folder.portFile());
        server.shutdown();
        held.release();
      }
    }
  }

  private static void outlive(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Properties settings(BrokerFolder folder, int port, boolean sync)
      throws IOException {
    String controller = "127.0.0.1:" + freePort();
    Properties settings = new Properties();
    try (InputStream fixed = BrokerServer.class.getResourceAsStream("server.properties")) {
      settings.load(fixed);
    }
    settings.put("log.dirs", folder.data().toString());
    settings.put("listeners", "PLAINTEXT://127.0.0.1:" + port + ",CONTROLLER://" + controller);
    settings.put("controller.quorum.voters", "1@" + controller);
    if (sync) {
      settings.put("log.flush.interval.messages", "1");
    }
    return settings;
  }

  private static void format(BrokerFolder folder, Properties settings) throws IOException {
    if (!Files.exists(folder.data().resolve("meta.properties"))) {
      Path file = folder.root().resolve("server.properties");
      try (OutputStream out = Files.newOutputStream(file)) {
        settings.store(out, null);
      }
      StorageTool.execute(
          new String[] {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", file.toString()},
          System.out);
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    }
  }
}
