package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.stage.Batch;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Picks partitions: Kafka's default for a key, and else turn by turn, alike on every replay. */
final class Routing {
  private static final int RUN_OF_KEYLESS = 1024;

  private final int partitions;
  private final int first;
  private final int step;
  private final int own;
  private long keyless;

  /** Records with no key go only to the task's share of the partitions, one of {@code shares}. */
  Routing(Batch batch, int task, int shares) {
    partitions = batch.plan().partitions();
    first = task % shares;
    step = shares;
    own = (partitions - first + shares - 1) / shares;
    keyless = (batch.number() + task) * RUN_OF_KEYLESS;
  }

  int partitionOf(byte @Nullable [] key) {
    return key != null
        ? Utils.toPositive(Utils.murmur2(key)) % partitions
        : first + step * (int) (keyless++ / RUN_OF_KEYLESS % own);
  }
}
