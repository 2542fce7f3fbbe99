package dev.lakehop.streaming.topic;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * A stage's position, shown as that of a consumer group for KEDA and Kafka's tools. No promise
 * rests on it, so a failure stops nothing. One request is under way at a time, or a repeated one
 * could overtake its successor.
 */
final class GroupPosition {
  private static final Duration RETRY = Duration.ofSeconds(5);

  /** The broker forgets a group that has been silent for days. */
  private static final Duration REFRESH = Duration.ofMinutes(10);

  private final Admin admin;
  private final String group;
  private final String topic;
  private CompletableFuture<Boolean> answer = CompletableFuture.completedFuture(true);
  private List<Long> sent = List.of();
  private long sentAt;

  GroupPosition(Admin admin, String group, String topic) {
    this.admin = admin;
    this.group = group;
    this.topic = topic;
  }

  /** Sends the offsets if that is due, and does not wait. */
  void show(List<Long> offsets) {
    if (!answer.isDone()) {
      return;
    }
    Duration due = answer.join() ? REFRESH : RETRY;
    if (offsets.equals(sent) && System.nanoTime() - sentAt < due.toNanos()) {
      return;
    }
    Map<TopicPartition, OffsetAndMetadata> request = new HashMap<>();
    for (int p = 0; p < offsets.size(); p++) {
      request.put(new TopicPartition(topic, p), new OffsetAndMetadata(offsets.get(p)));
    }
    sent = offsets;
    sentAt = System.nanoTime();
    CompletableFuture<Boolean> taken = new CompletableFuture<>();
    answer = taken;
    var _ =
        admin
            .alterConsumerGroupOffsets(group, request)
            .all()
            .whenComplete((done, failure) -> taken.complete(failure == null));
  }

  /** For a stage that is about to end: gives the broker a little time to take the offsets. */
  void showLast(List<Long> offsets) {
    await();
    show(offsets);
    await();
  }

  private void await() {
    answer.copy().completeOnTimeout(false, RETRY.toSeconds(), TimeUnit.SECONDS).join();
  }
}
