package dev.lakehop.streaming.ledger;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Things that tasks keep open in their JVM from batch to batch, such as Kafka clients. Each belongs
 * to one copy of one stage, and is lent to one task at a time.
 */
public final class KeptOpen<T extends AutoCloseable> {
  private record Key(StageId id, String ledger, long epoch, String name) {
    boolean heldBy(Lease lease) {
      return id.equals(lease.id()) && ledger.equals(lease.ledger()) && epoch == lease.epoch();
    }
  }

  private static final class Slot<T extends AutoCloseable> {
    final Semaphore free = new Semaphore(1);
    @Nullable T thing;

    void empty() {
      T old = thing;
      thing = null;
      Utils.closeQuietly(old, "a client that is no longer needed");
    }
  }

  /** One task's use of a thing. Unless the task says {@link #keep}, the thing is closed after. */
  public static final class Loan<T extends AutoCloseable> implements AutoCloseable {
    private final Slot<T> slot;
    private boolean held;

    private Loan(Slot<T> slot) {
      this.slot = slot;
    }

    /** The thing kept, or a new one. Waits while another task has it. */
    public T get(Supplier<T> opener) {
      if (!held) {
        slot.free.acquireUninterruptibly();
        held = true;
      }
      if (slot.thing == null) {
        slot.thing = opener.get();
      }
      return slot.thing;
    }

    /** Hands the thing back in good order. */
    public void keep() {
      if (held) {
        held = false;
        slot.free.release();
      }
    }

    @Override
    public void close() {
      if (held) {
        slot.empty();
        keep();
      }
    }
  }

  private static final List<KeptOpen<?>> ALL = new CopyOnWriteArrayList<>();

  private final Map<Key, Slot<T>> slots = new ConcurrentHashMap<>();

  private KeptOpen() {}

  /** A new kind of thing, to be held in a static field. */
  public static <T extends AutoCloseable> KeptOpen<T> create() {
    KeptOpen<T> kept = new KeptOpen<>();
    ALL.add(kept);
    return kept;
  }

  public Loan<T> borrow(Lease lease, String name) {
    Key key = new Key(lease.id(), lease.ledger(), lease.epoch(), name);
    if (!slots.containsKey(key)) {
      // No one tells an executor that a copy has ended, but a later copy's task shows it.
      closeAll(earlier -> earlier.id().equals(key.id()) && earlier.epoch() < key.epoch());
    }
    return new Loan<>(slots.computeIfAbsent(key, absent -> new Slot<>()));
  }

  /** Closes all that belongs to the lease and is not in use. */
  public static void release(Lease lease) {
    ALL.forEach(kept -> kept.closeAll(key -> key.heldBy(lease)));
  }

  private void closeAll(Predicate<Key> unwanted) {
    slots.forEach((key, slot) -> {
      if (unwanted.test(key) && slot.free.tryAcquire()) {
        slots.remove(key);
        slot.empty();
        slot.free.release();
      }
    });
  }
}
