package dev.lakehop.ingest.socket;

import dev.lakehop.ingest.spool.Feeder;
import dev.lakehop.ingest.spool.Spool;
import dev.lakehop.pipeline.Address;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.stage.StageContext;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Takes lines from a server. It waits for the server, and connects again whenever it hangs up. */
public final class Dialer implements Feeder {
  private static final long SHORTEST_PAUSE_MS = 50;
  private static final long LONGEST_PAUSE_MS = 1000;
  private static final int CONNECT_MS = 10_000;

  /** A stop waits for such a silence, but only so many times as long. */
  private static final Duration SILENCE = Duration.ofMillis(200);

  private static final int LAST_WORDS = 10;

  private final Address server;
  private final Spool spool;
  private final StageContext context;
  private final Thread thread = new Thread(this::run, "connect");
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable Socket current;
  private final AtomicLong reads = new AtomicLong();
  private boolean waiting;

  public Dialer(Address server, Spool spool, StageContext context) {
    this.server = server;
    this.spool = spool;
    this.context = context;
  }

  @Override
  public void start() {
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    try {
      long pause = 0;
      while (!closed.await(pause, TimeUnit.MILLISECONDS)) {
        pause =
            visit() ? SHORTEST_PAUSE_MS : Math.min(2 * pause + SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** One connection. Tells whether it brought lines. */
  private boolean visit() {
    try (Socket socket = new Socket()) {
      current = socket;
      if (closed.getCount() == 0) {
        return false;
      }
      socket.setKeepAlive(true);
      socket.connect(server.resolve(), CONNECT_MS);
      if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
        // TCP lets a socket meet itself on a free local port, which would then keep the server out.
        socket.setSoLinger(true, 0);
        return false;
      }
      if (waiting) {
        context.say("connected to " + server);
      }
      waiting = false;
      Receiver receiver = new Receiver(spool, socket, context);
      receiver.receive(watched(socket.getInputStream()));
      return receiver.lines() > 0;
    } catch (IOException e) {
      if (!waiting && closed.getCount() > 0) {
        context.say("waiting for %s (%s)".formatted(server, e.getMessage()));
      }
      waiting = true;
      return false;
    }
  }

  private InputStream watched(InputStream lines) {
    return new ProxyInputStream(lines) {
      @Override
      protected void afterRead(int bytes) throws IOException {
        reads.incrementAndGet();
        if (bytes < 0 && closed.getCount() == 0) {
          // A server that hangs up because we leave may do so in the middle of a line.
          throw new EOFException();
        }
      }
    };
  }

  /** The server cannot tell what we have read, so it is told that we leave, and heard out. */
  @Override
  public void close() {
    closed.countDown();
    Socket socket = current;
    try {
      if (socket != null) {
        socket.shutdownOutput();
        hearOut();
      }
    } catch (IOException notConnected) {
      // Then no line is on its way.
    }
    IOUtils.closeQuietly(current);
    Threads.join(thread);
  }

  private void hearOut() {
    long known = -1;
    for (int i = 0; i < LAST_WORDS && thread.isAlive() && known != reads.get(); i++) {
      known = reads.get();
      Pause.of(SILENCE);
    }
  }
}
