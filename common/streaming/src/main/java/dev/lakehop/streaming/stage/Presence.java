package dev.lakehop.streaming.stage;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.StageId;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Shows that a stage runs, as the one member of a consumer group that reads nothing. The broker
 * drops a member that has died, and an idle stage need write nothing.
 */
public final class Presence implements AutoCloseable {
  private final KafkaConsumer<ByteBuffer, ByteBuffer> member;

  Presence(Kafka kafka, StageId id) {
    member = kafka.member(group(id));
    Thread thread = new Thread(() -> attend(id), "presence-" + id.stage());
    thread.setDaemon(true);
    thread.start();
  }

  private static String group(StageId id) {
    return id.consumerGroup() + ".running";
  }

  private void attend(StageId id) {
    try {
      member.subscribe(List.of(id.ledgerTopic()));
      while (true) {
        member.poll(Duration.ofSeconds(5));
        member.pause(member.assignment());
      }
    } catch (WakeupException closed) {
      member.close(Duration.ofSeconds(1));
    }
  }

  public static boolean isRunning(Topics topics, StageId id) {
    try {
      ConsumerGroupDescription group =
          Kafka.await(
              requireNonNull(
                  topics
                      .admin()
                      .describeConsumerGroups(List.of(group(id)))
                      .describedGroups()
                      .get(group(id))));
      return !group.members().isEmpty();
    } catch (GroupIdNotFoundException neverRan) {
      return false;
    }
  }

  @Override
  public void close() {
    member.wakeup();
  }
}
