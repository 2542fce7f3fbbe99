package dev.lakehop.streaming.ledger;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.kafka.Block;
import dev.lakehop.streaming.kafka.BlockSender;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/**
 * Writes one unit of a batch's output exactly once: its records and its ledger entry share a
 * transaction, under an id that the unit's name fixes.
 *
 * <p>A new producer fences its predecessor and then looks in the ledger for the unit's last batch.
 * From then until it is fenced itself it is the only writer, so it is kept for later batches and
 * need not look again.
 */
public final class UnitWriter implements AutoCloseable {
  private static final KeptOpen<Connection> CONNECTIONS = KeptOpen.create();

  private static final class Connection implements AutoCloseable {
    final KafkaProducer<byte[], byte[]> producer;
    final BlockSender blocks;
    Entry.@Nullable Unit last;
    long usedIn = Long.MAX_VALUE;

    Connection(KafkaProducer<byte[], byte[]> producer) {
      this.producer = producer;
      blocks = new BlockSender(producer);
    }

    @Override
    public void close() {
      // Closing in good order aborts an open transaction, so that it holds up no reader.
      producer.close(Duration.ofSeconds(5));
    }
  }

  /** The records sent to one partition. */
  private static final class Run {
    /** The answers name the last record of the first sending, and of the last. */
    final Future<RecordMetadata> first;

    final int firstRecords;
    Future<RecordMetadata> last;
    long records;

    Run(Future<RecordMetadata> first, int firstRecords) {
      this.first = first;
      this.firstRecords = firstRecords;
      last = first;
    }
  }

  private final Lease lease;
  private final long batch;
  private final long planOffset;
  private final String name;
  private final String topic;
  private final @Nullable Run[] runs;
  private final KeptOpen.Loan<Connection> loan;
  private @Nullable Connection connection;
  private boolean skipping;

  /** Nothing is opened until the first record is sent. */
  public UnitWriter(
      Lease lease, long batch, long planOffset, String name, String topic, int partitions) {
    this.lease = lease;
    this.batch = batch;
    this.planOffset = planOffset;
    this.name = name;
    this.topic = topic;
    runs = new Run[partitions];
    loan = CONNECTIONS.borrow(lease, name);
  }

  public String topic() {
    return topic;
  }

  /** Sends a block, unless an earlier try has committed the unit. */
  public void send(Block block) {
    send(block.partition(), block.records(), open -> open.blocks.send(topic, block));
  }

  /** The same for a record, which names its partition and may have headers. */
  public void send(ProducerRecord<byte[], byte[]> record) {
    send(record.partition(), 1, open -> open.producer.send(record));
  }

  private void send(int partition, int records, Function<Connection, Future<RecordMetadata>> how) {
    Connection open = connection == null ? begin() : connection;
    if (skipping) {
      return;
    }
    Future<RecordMetadata> sent = how.apply(open);
    Run run = runs[partition];
    if (run == null) {
      run = new Run(sent, records);
      runs[partition] = run;
    }
    run.last = sent;
    run.records += records;
  }

  private Connection begin() {
    Connection open = loan.get(this::connect);
    if (mayBeFenced(open)) {
      loan.close();
      open = loan.get(this::connect);
    }
    open.usedIn = batch;
    connection = open;
    skipping = open.last != null && open.last.batch() >= batch;
    if (!skipping) {
      open.producer.beginTransaction();
    }
    return open;
  }

  /**
   * On a cluster a unit moves between executors, and each fences the one before. Finding that out
   * by a failed task would soon use up the task's tries.
   */
  private boolean mayBeFenced(Connection kept) {
    return kept.usedIn < batch - 1 && !SparkEnv.get().executorId().equals("driver");
  }

  private Connection connect() {
    Connection open = new Connection(lease.kafka().producer(lease.id().transactionPrefix() + name));
    try (Topics topics = new Topics(lease.kafka())) {
      open.producer.initTransactions();
      String ledger = lease.id().ledgerTopic();
      long end = topics.highWatermarks(new Topics.Description(ledger, lease.ledger(), 1)).get(0);
      PartitionScan.read(
          lease.kafka(), new TopicPartition(ledger, 0), planOffset, end, r -> hear(r, open));
      return open;
    } catch (RuntimeException e) {
      open.close();
      throw e;
    }
  }

  private void hear(ConsumerRecord<ByteBuffer, ByteBuffer> record, Connection open) {
    String key = LedgerState.text(record.key());
    if (!key.startsWith(Entry.NOTE)) {
      Entry entry = Entry.parse(key, LedgerState.text(record.value()));
      lease.verify(entry);
      if (entry instanceof Entry.Unit unit && unit.name().equals(name)) {
        open.last = unit;
      }
    }
  }

  /** Commits the unit, and tells where its records are. */
  public List<Span> commit() {
    if (connection == null) {
      loan.keep();
      return List.of();
    }
    if (!skipping) {
      connection.producer.flush();
      Entry.Unit unit = new Entry.Unit(name, batch, spans());
      var _ = connection.producer.send(Lease.record(lease.id(), unit));
      connection.producer.commitTransaction();
      connection.last = unit;
    }
    loan.keep();
    return requireNonNull(connection.last).output();
  }

  private List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (int partition = 0; partition < runs.length; partition++) {
      Run run = runs[partition];
      if (run != null) {
        long from = Kafka.await(run.first).offset() + 1 - run.firstRecords;
        long to = Kafka.await(run.last).offset() + 1;
        spans.add(new Span(Span.partition(topic, partition), from, to, run.records));
      }
    }
    return spans;
  }

  /** Without a {@link #commit} before it, this drops the producer and what it sent. */
  @Override
  public void close() {
    loan.close();
  }
}
