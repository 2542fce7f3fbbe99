package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.Lease;
import dev.lakehop.streaming.ledger.UnitWriter;
import java.io.Serializable;

/**
 * One batch of one stage, as the driver and its tasks both know it.
 *
 * @param recordLimit the most bytes that the stage's topic takes in one piece
 */
public record Batch(Lease lease, Entry.Plan plan, long planOffset, int recordLimit)
    implements Serializable {
  public long number() {
    return plan.batch();
  }

  /** Tells this batch from every other, also from those of a ledger that was lost. */
  public String id() {
    return lease.ledger() + ":" + number();
  }

  /** How many tasks could run at once when the batch was planned. The same on a replay. */
  public int tasks() {
    return plan.tasks();
  }

  /** The writer of one unit, whose name must stand for the same records on a replay. */
  public UnitWriter unit(String name, String topic, int partitions) {
    return new UnitWriter(lease, number(), planOffset, name, topic, partitions);
  }
}
