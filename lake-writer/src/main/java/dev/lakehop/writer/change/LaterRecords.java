package dev.lakehop.writer.change;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.topic.TopicRecord;
import dev.lakehop.writer.design.RowPlan;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What the records that came after some dead letters make of them. */
final class LaterRecords {
  /** A letter that can now be taken. */
  private static final class Letter {
    final Action action;
    final UTF8String order;
    final long millis;

    /** Null if the topic no longer has its record. */
    final DeadLetter.@Nullable Place place;

    boolean replaced;
    boolean inDoubt;

    Letter(Change change, long millis, DeadLetter.@Nullable Place place) {
      action = change.action;
      order = change.order.view().copy();
      this.millis = millis;
      this.place = place;
      inDoubt = place == null;
    }

    /** Offsets order a partition. Beyond it there are only Kafka's timestamps. */
    boolean isBefore(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
      return (place != null && place.partition() == record.partition())
          ? place.offset() < record.offset()
          : millis < record.timestamp();
    }

    boolean losesTo(Change later) {
      return action == Action.ERASE
          || later.action == Action.ERASE
          || later.order.view().compareTo(order) >= 0;
    }
  }

  private final boolean sharesKey;
  private final ChangeDecoder decoder;
  private final TopicRecord view = new TopicRecord();
  private final Set<DeadLetter.Place> refused = new HashSet<>();
  private final Map<String, Letter> byOrigin = new HashMap<>();
  private final Map<UTF8String, List<Letter>> byKey = new HashMap<>();
  private final Map<ByteBuffer, List<Letter>> byKafkaKey = new HashMap<>();
  private final Map<Integer, Long> firstOffsets = new HashMap<>();
  private long earliestUnplaced = Long.MAX_VALUE;

  LaterRecords(RowPlan plan) {
    sharesKey = plan.sharesKey();
    decoder = new ChangeDecoder(plan);
  }

  /** Takes a letter, before any record is heard. */
  void follow(DeadLetter text, Originals originals) {
    Change change;
    try {
      change = text.replayable() ? decoder.decode(view.set(text)) : null;
    } catch (BadRecord e) {
      change = null;
    }
    if (change == null) {
      text.place().ifPresent(refused::add);
      return;
    }
    Letter letter = new Letter(change, view.timestamp(), originals.find(text).orElse(null));
    byOrigin.put(text.origin(), letter);
    byKey.computeIfAbsent(change.key.copy(), key -> new ArrayList<>()).add(letter);
    byte[] kafkaKey = text.key();
    if (sharesKey && kafkaKey != null) {
      byKafkaKey.computeIfAbsent(ByteBuffer.wrap(kafkaKey), key -> new ArrayList<>()).add(letter);
    }
    if (letter.place != null) {
      firstOffsets.merge(letter.place.partition(), letter.place.offset(), Math::min);
    }
    if (letter.place == null || !sharesKey || kafkaKey == null) {
      earliestUnplaced = Math.min(earliestUnplaced, Math.max(0, letter.millis));
    }
  }

  /** The offset of the partition's first letter; past any record if it has none. */
  long firstOffset(int partition) {
    return firstOffsets.getOrDefault(partition, Long.MAX_VALUE);
  }

  /** The time of the first letter whose key may have records in any partition. */
  Optional<Instant> earliestUnplaced() {
    return earliestUnplaced == Long.MAX_VALUE
        ? Optional.empty()
        : Optional.of(Instant.ofEpochMilli(earliestUnplaced));
  }

  void hear(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    try {
      Change change =
          decoder.decode(
              view.set(record.key(), record.value(), record.offset(), record.timestamp()));
      if (change != null) {
        for (Letter letter : byKey.getOrDefault(change.key, List.of())) {
          letter.replaced |= letter.isBefore(record) && letter.losesTo(change);
        }
      }
    } catch (BadRecord e) {
      // Unless it is a dead letter too, the table took it under earlier settings.
      if (!refused.contains(
          new DeadLetter.Place(record.topic(), record.partition(), record.offset()))) {
        for (Letter letter : byKafkaKey.getOrDefault(record.key(), List.of())) {
          letter.inDoubt |= letter.isBefore(record);
        }
      }
    }
  }

  /**
   * Whether a later record has replaced the letter.
   *
   * @throws BadRecord if that cannot be told
   */
  boolean replaced(String origin) {
    Letter letter = requireNonNull(byOrigin.get(origin));
    if (letter.inDoubt && !letter.replaced) {
      throw new BadRecord(
          Reason.LATE,
          "a later record may have replaced it, but has expired or no longer fits the columns. If it should count, send it to the topic again");
    }
    return letter.replaced;
  }
}
