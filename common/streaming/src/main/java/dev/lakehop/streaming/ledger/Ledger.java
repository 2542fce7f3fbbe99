package dev.lakehop.streaming.ledger;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Pause;
import dev.lakehop.streaming.kafka.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * A stage's ledger in the hands of the one copy that may write it. Taking it fences every earlier
 * copy.
 */
public final class Ledger implements AutoCloseable {
  private static final int TRIES = 8;
  private static final Map<String, String> TOPIC_SETTINGS =
      Map.of(
          "cleanup.policy",
          "compact",
          "segment.bytes",
          String.valueOf(8 << 20),
          // Commit markers are kept this long after their records have gone, and there are several
          // a batch.
          "delete.retention.ms",
          String.valueOf(Duration.ofMinutes(10).toMillis()));

  private final Kafka kafka;
  private final Topics topics;
  private final StageId id;
  private final Topics.Description topic;
  private final PartitionScan scan;
  private final LedgerState state = new LedgerState();
  private @Nullable KafkaProducer<byte[], byte[]> producer;
  private @Nullable Lease lease;

  private Ledger(Kafka kafka, Topics topics, StageId id) {
    this.kafka = kafka;
    this.topics = topics;
    this.id = id;
    topic = topics.ensure(id.ledgerTopic(), 1, OptionalInt.empty(), TOPIC_SETTINGS);
    scan = new PartitionScan(kafka, topic.name(), 0);
    scan.seek(topics.starts(topic).get(0));
  }

  /** Starts a new epoch. */
  public static Ledger take(Kafka kafka, Topics topics, StageId id) {
    Ledger ledger = new Ledger(kafka, topics, id);
    try {
      Entry.Epoch epoch = ledger.commit(ledger::nextEpoch, Map.of());
      ledger.lease = new Lease(kafka, id, epoch.ledger(), epoch.epoch());
      ledger.state.notes().savedBy(ledger::saveNotes);
      return ledger;
    } catch (RuntimeException e) {
      ledger.close();
      throw e;
    }
  }

  /** Asks a stage, running or not, to try its dead letters below an offset again. */
  public static void requestReplay(Kafka kafka, StageId id, Entry.ReplayRequest request) {
    try (KafkaProducer<byte[], byte[]> producer = kafka.producer(null)) {
      Future<RecordMetadata> sent = producer.send(Lease.record(id, request));
      producer.flush();
      Kafka.await(sent);
    }
  }

  private Entry.Epoch nextEpoch() {
    return new Entry.Epoch(
        Entry.FORMAT, topic.id(), state.epoch().map(Entry.Epoch::epoch).orElse(0L) + 1);
  }

  public Lease lease() {
    return requireNonNull(lease);
  }

  public LedgerState state() {
    return state;
  }

  /** Stores an entry and the notes changed since the last one, all or nothing. */
  public synchronized void write(Entry entry) {
    Entry _ = commit(() -> entry, state.notes().takeUnsaved());
  }

  /** Stores the changed notes, if there are any, with no batch. */
  public synchronized void saveNotes() {
    Map<String, @Nullable String> changes = state.notes().takeUnsaved();
    if (!changes.isEmpty()) {
      Entry _ = commit(() -> state.epoch().orElseThrow(), changes);
    }
  }

  /** Takes in what others have written, without waiting. Throws {@link Fenced} if it is so. */
  public synchronized void listen() {
    for (var record = scan.poll(); record != null; record = scan.poll()) {
      hear(record);
    }
  }

  /** Returns once all that this stage has committed can be read. */
  public void awaitVisible() {
    new Transactions(topics.admin(), id.transactionPrefix()).awaitMarkers();
  }

  /** An entry means the same if it is there twice, so a commit in doubt is simply made again. */
  private <E extends Entry> E commit(Supplier<E> entry, Map<String, @Nullable String> notes) {
    for (int attempt = 1; ; attempt++) {
      try {
        KafkaProducer<byte[], byte[]> writer = producer == null ? fence() : producer;
        E written = entry.get();
        writer.beginTransaction();
        notes.forEach((key, json) -> {
          var _ = writer.send(Lease.record(id, Entry.NOTE + key, json));
        });
        Future<RecordMetadata> sent = writer.send(Lease.record(id, written));
        writer.commitTransaction();
        state.apply(written, Kafka.await(sent).offset());
        return written;
      } catch (KafkaException e) {
        closeProducer();
        if (attempt == TRIES || Thread.currentThread().isInterrupted()) {
          throw new LakehopException(
              "cannot write the ledger \"%s\": %s".formatted(topic.name(), e.getMessage()), e);
        }
        Pause.of(Duration.ofMillis(20L << attempt));
      }
    }
  }

  /** Becomes the only writer, then reads all that was written before. */
  private KafkaProducer<byte[], byte[]> fence() {
    if (lease != null) {
      // Looking first spares a successor from being fenced in turn.
      readTo(topics.ends(topic).get(0));
    }
    String name = id.transactionPrefix() + "driver";
    KafkaProducer<byte[], byte[]> writer = kafka.producer(name);
    producer = writer;
    writer.initTransactions();
    if (lease == null) {
      new Transactions(topics.admin(), id.transactionPrefix()).fenceAllBut(name);
    }
    readTo(topics.highWatermarks(topic).get(0));
    return writer;
  }

  private void readTo(long end) {
    for (var record = scan.next(end); record != null; record = scan.next(end)) {
      hear(record);
    }
  }

  /** Once the ledger is ours, our own entries are in the state already, and maybe later ones. */
  private void hear(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    if (lease == null) {
      state.load(record);
      return;
    }
    String key = LedgerState.text(record.key());
    if (key.equals("epoch") || key.equals("replay")) {
      Entry entry = Entry.parse(key, LedgerState.text(record.value()));
      lease.verify(entry);
      if (entry instanceof Entry.ReplayRequest) {
        state.apply(entry, record.offset());
      }
    }
  }

  private void closeProducer() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }

  @Override
  public void close() {
    closeProducer();
    scan.close();
  }
}
