package dev.lakehop.ingest.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakehop.ingest.spool.Feeder;
import dev.lakehop.ingest.spool.Spool;
import dev.lakehop.pipeline.Address;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.host.Terminal;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLException;
import org.apache.commons.io.IOUtils;

/** A port that takes lines from many senders, and tells each when its lines are safe on disk. */
public final class Listener implements Feeder {
  private static final Duration HANDSHAKE = Duration.ofSeconds(30);
  private static final Duration BETWEEN_COMPLAINTS = Duration.ofMinutes(1);

  private final Ingest.Listen settings;
  private final Spool spool;
  private final StageContext context;
  private final Optional<TlsServer> tls;
  private final ServerSocket server;
  private final Thread acceptor = new Thread(this::accept, "listen");
  private final Map<Socket, Thread> connections = new ConcurrentHashMap<>();
  private Instant lastComplaint = Instant.EPOCH;

  /** Binds the port. */
  public Listener(Ingest.Listen settings, Spool spool, StageContext context) {
    this.settings = settings;
    this.spool = spool;
    this.context = context;
    tls = settings.tls().map(files -> new TlsServer(files, context.stage()));
    ServerSocket socket = null;
    try {
      socket = new ServerSocket();
      socket.setReuseAddress(true);
      socket.bind(settings.address().resolve(), settings.maxConnections() + 64);
    } catch (IOException e) {
      IOUtils.closeQuietly(socket);
      throw new LakehopException(
          "cannot listen on %s: %s. Free the port, or name another"
              .formatted(settings.address(), e.getMessage()),
          e);
    }
    server = socket;
  }

  @Override
  public void start() {
    context.say("listening on " + new Address(settings.address().host(), server.getLocalPort()));
    acceptor.setDaemon(true);
    acceptor.start();
  }

  private void accept() {
    while (!server.isClosed()) {
      try {
        admit(server.accept());
      } catch (IOException e) {
        if (!server.isClosed()) {
          complain("cannot accept a connection: " + e.getMessage());
          Pause.of(Duration.ofMillis(100));
        }
      }
    }
  }

  private void admit(Socket socket) {
    if (connections.size() >= settings.maxConnections()) {
      complain("a sender was turned away: \"max_connections\" is " + settings.maxConnections());
      if (tls.isEmpty()) {
        reply(socket, "error too many connections");
      }
      IOUtils.closeQuietly(socket);
      return;
    }
    Thread thread = new Thread(() -> serve(socket), "sender");
    thread.setDaemon(true);
    connections.put(socket, thread);
    thread.start();
  }

  private void serve(Socket plain) {
    try (plain) {
      plain.setKeepAlive(true);
      plain.setSoTimeout((int) HANDSHAKE.toMillis());
      try (Socket socket = tls.isPresent() ? tls.get().secure(plain) : plain) {
        socket.setSoTimeout((int) Math.min(Integer.MAX_VALUE, settings.idle().toMillis()));
        String answer = receive(socket);
        // A sender that has its answer may connect again at once, and must find its place free.
        connections.remove(plain);
        reply(socket, answer);
      }
    } catch (SSLException e) {
      complain(
          "TLS with %s failed: %s"
              .formatted(
                  plain.getInetAddress().getHostAddress(),
                  Terminal.harmless(String.valueOf(e.getMessage()))));
    } catch (IOException broken) {
      // The sender gets no "ok", and a line that was cut off is in the spool as such.
    } finally {
      connections.remove(plain);
    }
  }

  private String receive(Socket socket) throws IOException {
    Receiver receiver = new Receiver(spool, socket, context);
    String answer = "ok ";
    try {
      receiver.receive(socket.getInputStream());
    } catch (SocketTimeoutException e) {
      answer = "error idle after ";
    }
    spool.sync();
    return answer + receiver.lines();
  }

  private static void reply(Socket socket, String line) {
    try {
      socket.getOutputStream().write((line + "\n").getBytes(US_ASCII));
    } catch (IOException gone) {
      // Many senders close without waiting for an answer.
    }
  }

  private synchronized void complain(String message) {
    if (Instant.now().isAfter(lastComplaint.plus(BETWEEN_COMPLAINTS))) {
      lastComplaint = Instant.now();
      context.say(message);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(server);
    Threads.join(acceptor);
    Map<Socket, Thread> open = Map.copyOf(connections);
    open.keySet().forEach(IOUtils::closeQuietly);
    open.values().forEach(Threads::join);
  }
}
