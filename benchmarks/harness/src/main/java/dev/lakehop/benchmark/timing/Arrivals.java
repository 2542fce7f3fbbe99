package dev.lakehop.benchmark.timing;

import dev.lakehop.benchmark.check.JsonValues;
import dev.lakehop.benchmark.data.Order;
import dev.lakehop.benchmark.process.Child;
import dev.lakehop.benchmark.process.Failure;
import dev.lakehop.benchmark.process.Waiting;
import dev.lakehop.benchmark.trial.Channel;
import dev.lakehop.benchmark.trial.Trial;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;

/** Follows an output topic, and tells how long each order took to show in it. */
final class Arrivals implements AutoCloseable {
  /** The orders that one key of the output stands for. */
  private static final class Group {
    final Deque<Long> sentAt = new ArrayDeque<>(1);
    long shown;
  }

  private record Delay(long sentAt, long shownAt) {}

  private final boolean aggregate;
  private final KafkaConsumer<String, String> consumer;
  private final CompletableFuture<Void> following;
  private final Map<List<String>, Group> groups = new HashMap<>();
  private final List<Delay> delays = new ArrayList<>();
  private long sent;

  Arrivals(Trial trial, Channel channel) {
    aggregate = channel == Channel.SUMS;
    consumer = trial.broker().consumer(trial.topic(channel));
    following = CompletableFuture.runAsync(this::follow, task -> new Thread(task).start());
  }

  /** Call it before the order is sent. */
  synchronized void expect(Order order, long nanoTime) {
    List<String> key =
        aggregate
            ? List.of(Long.toString(order.minute()), order.region())
            : List.of(order.key(), Long.toString(order.millis()));
    groups.computeIfAbsent(key, _ -> new Group()).sentAt.add(nanoTime);
    sent++;
  }

  private void follow() {
    List<String> columns =
        aggregate ? List.of("minute", "region", "n") : List.of("order_id", "update_time");
    try (consumer) {
      while (true) {
        var records = consumer.poll(Duration.ofSeconds(1));
        long now = System.nanoTime();
        for (ConsumerRecord<String, String> record : records) {
          List<String> values = JsonValues.of(record.value(), columns);
          show(values.subList(0, 2), aggregate ? Long.parseLong(values.get(2)) : 1, now);
        }
      }
    } catch (WakeupException closed) {
      // This is how close() ends the loop.
    }
  }

  /** A count of n shows the first n orders of its group. */
  private synchronized void show(List<String> key, long count, long now) {
    Group group = groups.get(key);
    if (group == null || count > group.shown + group.sentAt.size()) {
      throw new Failure("wrong output. It has rows that were not sent: " + key);
    }
    for (; group.shown < count; group.shown++) {
      delays.add(new Delay(group.sentAt.remove(), now));
    }
  }

  /**
   * Waits until every expected order has shown, and gives the {@link System#nanoTime} of the last.
   */
  long awaitAll(Child system) {
    Waiting.until("all rows to show", system, this::allShown);
    synchronized (this) {
      return delays.getLast().shownAt();
    }
  }

  private synchronized boolean allShown() {
    if (following.isDone()) {
      following.join();
    }
    return delays.size() == sent;
  }

  /** The delays of the orders sent from a {@link System#nanoTime} on, in milliseconds. */
  synchronized Sample millisSince(long nanoTime) {
    return new Sample(
        delays.stream()
            .filter(delay -> delay.sentAt() >= nanoTime)
            .map(delay -> (delay.shownAt() - delay.sentAt()) / 1e6)
            .toList());
  }

  @Override
  public void close() {
    consumer.wakeup();
  }
}
