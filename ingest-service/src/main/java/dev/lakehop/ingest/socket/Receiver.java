package dev.lakehop.ingest.socket;

import dev.lakehop.ingest.spool.Frame;
import dev.lakehop.ingest.spool.Spool;
import dev.lakehop.pipeline.Address;
import dev.lakehop.streaming.codec.Limits;
import dev.lakehop.streaming.codec.Words;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.Semaphore;

/** Copies one connection's whole lines to the spool, in bounded memory. */
final class Receiver {
  private static final int SMALL = 8 << 10;
  private static final int BUSY = 128 << 10;

  /** A line at the limit, and its line end. */
  private static final int LONGEST = Limits.RECORD_BYTES + 2;

  /** So many connections may hold a long line at once. The others wait their turn. */
  private static final Semaphore LONG_LINES =
      new Semaphore((int) Math.max(4, Runtime.getRuntime().maxMemory() / 16 / LONGEST));

  private final Spool spool;
  private final String sender;
  private final long linesInFrame;
  private byte[] buffer = new byte[SMALL];
  private int held;
  private boolean skipping;
  private long lines;

  Receiver(Spool spool, Socket socket, StageContext context) {
    this.spool = spool;
    sender = new Address(socket.getInetAddress().getHostAddress(), socket.getPort()).toString();
    linesInFrame = context.stage().settings().maxRowsPerBatch().orElse(Long.MAX_VALUE);
  }

  /** How many lines are in the spool. */
  long lines() {
    return lines;
  }

  /** Reads to the end of the stream. If it breaks, the line that was begun is kept as cut. */
  void receive(InputStream in) throws IOException {
    try {
      for (int read = read(in); read >= 0; read = read(in)) {
        boolean full = held + read == buffer.length;
        take(read);
        resize(full);
      }
      if (held > 0) {
        append(Frame.Content.LINES, 1, 0, held);
      }
    } finally {
      if (buffer.length == LONGEST) {
        LONG_LINES.release();
      }
    }
  }

  private int read(InputStream in) throws IOException {
    try {
      return in.read(buffer, held, Math.min(BUSY, buffer.length - held));
    } catch (IOException broken) {
      if (held > 0) {
        spool.append(
            new Frame(Frame.Content.CUT, sender, lines + 1, 1, Arrays.copyOf(buffer, held)));
      }
      throw broken;
    }
  }

  private void take(int read) throws IOException {
    int end = held + read;
    int from = 0;
    int next = Words.indexOf(buffer, held, end, '\n');
    if (skipping) {
      skipping = next == end;
      from = Math.min(next + 1, end);
      next = Words.indexOf(buffer, from, end, '\n');
    }
    while (next < end) {
      int count = 0;
      int to = from;
      for (; next < end && count < linesInFrame; count++) {
        to = next + 1;
        next = Words.indexOf(buffer, to, end, '\n');
      }
      append(Frame.Content.LINES, count, from, to);
      from = to;
    }
    held = end - from;
    if (held == LONGEST) {
      append(Frame.Content.TOO_LARGE, 1, 0, DeadLetter.KEPT_OF_TOO_LARGE);
      skipping = true;
      held = 0;
    } else if (from > 0) {
      System.arraycopy(buffer, from, buffer, 0, held);
    }
  }

  private void append(Frame.Content content, int count, int from, int to) throws IOException {
    spool.append(
        new Frame(content, sender, lines + 1, count, Arrays.copyOfRange(buffer, from, to)));
    lines += count;
  }

  private void resize(boolean wasFull) {
    if (buffer.length == SMALL && wasFull) {
      buffer = Arrays.copyOf(buffer, BUSY);
    } else if (buffer.length == BUSY && held == BUSY) {
      LONG_LINES.acquireUninterruptibly();
      buffer = Arrays.copyOf(buffer, LONGEST);
    } else if (buffer.length == LONGEST && held < BUSY) {
      buffer = Arrays.copyOf(buffer, BUSY);
      LONG_LINES.release();
    }
  }
}
