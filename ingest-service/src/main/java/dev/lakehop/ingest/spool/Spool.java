package dev.lakehop.ingest.spool;

import dev.lakehop.streaming.stage.StageContext;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Lines on disk, from when a socket gives them until Kafka has them. Many threads may append. When
 * the spool or the disk is full they wait, and so do their senders.
 */
public final class Spool implements AutoCloseable {
  private static final long SEGMENT_BYTES = 8 << 20;

  /** A file that Kafka has all of is kept below this size, to spare a new file for each batch. */
  private static final long WORTH_DELETING = 256 << 10;

  private final Segments segments;
  private final StageContext context;
  private final long capacity;
  private final UUID id;
  private final FileChannel head;

  /** Held while a file is synced or closed. Taken before the spool's own lock. */
  private final Object syncing = new Object();

  /** Files that are full, and not yet known to be on disk. */
  private final List<FileChannel> filled = new ArrayList<>();

  private @Nullable FileChannel current;
  private long currentStart;
  private long end;
  private long released;
  private long synced;
  private boolean diskFull;
  private boolean ending;
  private @Nullable IOException failure;

  /** Goes on after what the head describes. */
  Spool(Segments segments, Head found, long capacity, StageContext context) throws IOException {
    this.segments = segments;
    this.context = context;
    this.capacity = capacity;
    id = found.id();
    released = found.released();
    synced = found.synced();
    end = synced;
    segments.cutAt(end);
    segments.deleteBefore(released, end);
    head = create(segments, found);
  }

  static FileChannel create(Segments segments, Head content) throws IOException {
    Files.createDirectories(segments.folder());
    FileChannel file =
        FileChannel.open(
            Head.file(segments.folder()), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    content.write(file);
    file.force(true);
    Segments.sync(segments.folder());
    Segments.sync(segments.folder().resolve(".."));
    return file;
  }

  /** Adds a frame, once there is room or the stage ends. Throws if the disk is full even then. */
  public void append(Frame frame) throws IOException {
    ByteBuffer bytes = frame.encode();
    synchronized (this) {
      while ((end - released >= capacity && !ending) || !tryWrite(bytes.duplicate())) {
        if (ending) {
          throw new IOException("the stage is ending");
        }
        try {
          wait(500);
        } catch (InterruptedException e) {
          throw (IOException) new InterruptedIOException().initCause(e);
        }
      }
    }
    context.controls().wake();
  }

  private boolean tryWrite(ByteBuffer bytes) {
    if (!head.isOpen()) {
      return false;
    }
    try {
      FileChannel file = current == null ? begin() : current;
      // What a failed write has left lies past the end, where the next write covers it.
      while (bytes.hasRemaining()) {
        file.write(bytes, end - currentStart + bytes.position());
      }
      end += bytes.limit();
      if (end - currentStart >= SEGMENT_BYTES) {
        filled.add(file);
        current = null;
      }
      diskFull = false;
      return true;
    } catch (IOException e) {
      if (!diskFull) {
        context.say(
            "senders wait until the spool in %s can be written: %s"
                .formatted(segments.folder(), e.getMessage()));
      }
      diskFull = true;
      return false;
    }
  }

  private FileChannel begin() throws IOException {
    Files.write(segments.file(end), new byte[0]);
    Segments.sync(segments.folder());
    current = FileChannel.open(segments.file(end), StandardOpenOption.WRITE);
    currentStart = end;
    return current;
  }

  /** Puts all that was appended on disk, and gives its end. Callers at one time share the work. */
  public long sync() throws IOException {
    synchronized (syncing) {
      List<FileChannel> full;
      FileChannel open;
      long target;
      synchronized (this) {
        if (failure != null) {
          throw failure;
        }
        if (synced == end) {
          return synced;
        }
        full = List.copyOf(filled);
        filled.clear();
        open = current;
        target = end;
      }
      try {
        for (FileChannel file : full) {
          file.force(false);
          file.close();
        }
        if (open != null) {
          open.force(false);
        }
        synchronized (this) {
          synced = target;
          // Written after the lines and never synced itself, it may lag but cannot lead.
          new Head(id, released, synced).write(head);
        }
        return target;
      } catch (IOException e) {
        // A second sync would succeed, though the lines may be lost.
        synchronized (this) {
          failure = e;
        }
        throw e;
      }
    }
  }

  /** Kafka has all before this offset, so the room is free again. */
  void release(long offset) throws IOException {
    synchronized (syncing) {
      synchronized (this) {
        released = offset;
        new Head(id, released, synced).write(head);
        if (current != null
            && offset == end
            && (diskFull || end - currentStart >= WORTH_DELETING)) {
          current.close();
          current = null;
        }
        segments.deleteBefore(offset, current == null ? end : Long.MAX_VALUE);
        notifyAll();
      }
    }
  }

  private synchronized long released() {
    return released;
  }

  synchronized long waiting() {
    return end - released;
  }

  /** From now on no append waits, so that what a socket has given is kept. */
  synchronized void stopWaiting() {
    ending = true;
    notifyAll();
  }

  @Override
  public void close() throws IOException {
    synchronized (syncing) {
      try (head) {
        if (sync() == released()) {
          // Lines that Kafka has must not be taken for new ones if the head is ever lost.
          segments.deleteBefore(released(), released());
        }
      } finally {
        synchronized (this) {
          IOUtils.closeQuietly(current);
        }
      }
    }
  }
}
