package dev.lakehop.streaming.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.kafka.Kafka;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What a ledger's entries add up to. */
public final class LedgerState {
  private final Notes notes = new Notes();
  private final NavigableMap<Long, Entry.Done> done = new ConcurrentSkipListMap<>();
  private final NavigableMap<Long, Entry.Restart> restarts = new TreeMap<>();
  private Entry.@Nullable Epoch epoch;
  private Entry.@Nullable Plan plan;
  private long planOffset;
  private long lastBatchWithOutput = -1;
  private Entry.@Nullable ReplayRequest replayRequest;

  /** The committed state of a stage's ledger, empty if it has never run. Nothing is fenced. */
  public static LedgerState read(Kafka kafka, Topics topics, StageId id) {
    LedgerState state = new LedgerState();
    topics
        .find(id.ledgerTopic())
        .ifPresent(topic -> PartitionScan.readAll(kafka, topics, topic, state::load));
    return state;
  }

  void load(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
    String key = text(record.key());
    if (key.startsWith(Entry.NOTE)) {
      notes.load(
          key.substring(Entry.NOTE.length()), record.value() == null ? null : text(record.value()));
    } else {
      apply(Entry.parse(key, text(record.value())), record.offset());
    }
  }

  static String text(ByteBuffer bytes) {
    return UTF_8.decode(bytes.duplicate()).toString();
  }

  void apply(Entry entry, long offset) {
    switch (entry) {
      case Entry.Epoch started -> {
        if (started.format() > Entry.FORMAT) {
          throw new LakehopException("the ledger was written by a later version of Lakehop");
        }
        epoch = started;
      }
      case Entry.Plan planned -> {
        plan = planned;
        planOffset = offset;
      }
      case Entry.Unit unit -> lastBatchWithOutput = Math.max(lastBatchWithOutput, unit.batch());
      case Entry.Done finished -> {
        done.put(finished.batch(), finished);
        done.headMap(finished.batch() - Entry.BATCHES_KEPT, true).clear();
      }
      case Entry.ReplayRequest request -> replayRequest = request;
      case Entry.Restart restart -> restarts.put(restart.nextBatch(), restart);
    }
  }

  public Notes notes() {
    return notes;
  }

  public Optional<Entry.Epoch> epoch() {
    return Optional.ofNullable(epoch);
  }

  /** The last batch planned, whether or not it is done. */
  public Optional<Entry.Plan> lastPlan() {
    return Optional.ofNullable(plan)
        .map(last -> knewLetterTopic(last.batch()) ? last : last.withoutLetters());
  }

  /** Where {@link #lastPlan} stands in the ledger. Its units come after it. */
  public long planOffset() {
    return planOffset;
  }

  /** The batch that was begun and not finished. */
  public Optional<Entry.Plan> openPlan() {
    return lastPlan().filter(last -> last.batch() >= nextBatch());
  }

  /** Whether part of the open batch's output or dead letters is committed. */
  public boolean openPlanHasOutput() {
    return openPlan().filter(open -> open.batch() <= lastBatchWithOutput).isPresent();
  }

  /** The first batch that is not done. */
  public long nextBatch() {
    return Math.max(
        done.isEmpty() ? 0 : done.lastKey() + 1, restarts.isEmpty() ? 0 : restarts.lastKey());
  }

  /** The latest finished batches, oldest first. */
  public List<Entry.Done> history() {
    return List.copyOf(done.values());
  }

  /** The last finished batch. Any thread may ask. */
  public Optional<Entry.Done> lastDone() {
    return Optional.ofNullable(done.lastEntry()).map(Map.Entry::getValue);
  }

  public List<Entry.Restart> restarts() {
    return List.copyOf(restarts.values());
  }

  public Counts total() {
    return done.isEmpty() ? Counts.NONE : done.lastEntry().getValue().total();
  }

  /** The dead-letter topic in which the ledger's offsets count. */
  public Optional<Incarnation> letterTopic() {
    return notes.get(Incarnation.OF_LETTERS, Incarnation.class);
  }

  public Optional<Incarnation> outputTopic(String name) {
    return notes.get(Incarnation.of(name), Incarnation.class);
  }

  private boolean knewLetterTopic(long batch) {
    return batch >= letterTopic().map(Incarnation::firstBatch).orElse(0L);
  }

  public Optional<Entry.ReplayRequest> lastReplayRequest() {
    return Optional.ofNullable(replayRequest);
  }

  /** The stage's dead letters below this offset have been tried again. */
  public long replayedTo() {
    return Math.max(
        lastDone()
            .filter(last -> knewLetterTopic(last.batch()))
            .map(Entry.Done::replayedTo)
            .orElse(0L),
        restarts.isEmpty() ? 0 : restarts.lastEntry().getValue().replayedTo());
  }

  /** The stage's dead letters below this offset are to be tried again. */
  public long replayRequest() {
    return Math.max(
        lastReplayRequest().filter(this::isOfLetterTopic).map(Entry.ReplayRequest::to).orElse(0L),
        replayedTo());
  }

  private boolean isOfLetterTopic(Entry.ReplayRequest request) {
    return request.topicId() == null
        ? knewLetterTopic(0)
        : letterTopic().filter(topic -> topic.topicId().equals(request.topicId())).isPresent();
  }
}
