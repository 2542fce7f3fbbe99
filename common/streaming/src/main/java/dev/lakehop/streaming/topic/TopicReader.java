package dev.lakehop.streaming.topic;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Since;
import dev.lakehop.pipeline.TopicInput;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.metrics.Sampled;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.StageContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * A stage's progress through its input topic: the heart of any source that reads one. It reads
 * committed records only, and stops rather than pass over input that is gone.
 */
public final class TopicReader {
  private static final String POSITION = "position";
  private static final long CHECK_EVERY_NANOS = Duration.ofSeconds(2).toNanos();

  private final StageContext context;
  private final Topics topics;
  private final TopicInput input;
  private final long mostRows;
  private Topics.@Nullable Description topic;
  private @Nullable List<Long> drainTo;
  private List<Long> lastEnds = List.of();
  private long checkedAt;
  private final Sampled<List<Long>> seenEnds;
  private volatile @Nullable TopicPosition reached;
  private final GroupPosition group;

  /** {@code rowsPerBatch} holds unless the stage sets {@code max_rows_per_batch}. */
  public TopicReader(StageContext context, TopicInput input, long rowsPerBatch) {
    this.context = context;
    this.input = input;
    topics = context.around().topics();
    mostRows = context.stage().settings().maxRowsPerBatch().orElse(rowsPerBatch);
    group = new GroupPosition(topics.admin(), context.id().consumerGroup(), input.topic());
    seenEnds =
        new Sampled<>(
            List.of(),
            Duration.ofSeconds(2),
            () -> topics.find(input.topic()).map(topics::ends).orElse(List.of()));
  }

  /** Where the next batch starts. A new stage's position is fixed by the first call. */
  public TopicPosition position() {
    TopicPosition position =
        context.notes().get(POSITION, TopicPosition.class).orElseGet(this::first);
    moveTo(position);
    return position;
  }

  /** For a stage whose output, not its ledger, says what has been read. */
  public void moveTo(TopicPosition position) {
    context.notes().put(POSITION, position);
    reached = position;
  }

  /** Goes back to where {@code since} says, as far as the topic still has it. */
  public void rewind() {
    context.notes().remove(POSITION);
  }

  private TopicPosition first() {
    Topics.Description now = describe();
    Since since = input.since();
    return new TopicPosition(
        now.id(),
        since instanceof Since.At at
            ? topics.at(now, at.time().in(context.pipeline().timezone()))
            : since instanceof Since.Latest ? topics.ends(now) : topics.starts(now));
  }

  private Topics.Description describe() {
    Topics.Description now =
        topics
            .find(input.topic())
            .orElseThrow(() -> stop("topic \"%s\" has been deleted".formatted(input.topic())));
    topic = now;
    checkedAt = System.nanoTime();
    return now;
  }

  /** The next range, if any records wait. Each partition gets its share of the batch. */
  public Optional<TopicRange> next() {
    TopicPosition position = position();
    Topics.Description now = topic;
    if (now == null || System.nanoTime() - checkedAt > CHECK_EVERY_NANOS || lastEnds.isEmpty()) {
      requireWhole();
      now = requireNonNull(topic);
    }
    List<Long> ends = drainTo != null ? drainTo : topics.ends(now);
    if (context.draining()) {
      drainTo = ends;
    }
    lastEnds = ends;
    List<Long> from = position.widenedTo(ends.size());
    long waiting = waiting(from, ends);
    seenEnds.set(ends);
    if (waiting == 0) {
      if (context.draining()) {
        group.showLast(from);
      } else {
        group.show(from);
      }
      return Optional.empty();
    }
    if (!describe().id().equals(position.topicId())) {
      requireWhole();
    }
    double share = Math.min(1.0, (double) mostRows / waiting);
    List<Long> to =
        IntStream.range(0, ends.size())
            .mapToObj(p -> from.get(p) + portion(ends.get(p) - from.get(p), share))
            .toList();
    return Optional.of(new TopicRange(position.topicId(), from, to));
  }

  private static long portion(long waiting, double share) {
    return waiting <= 0 ? 0 : Math.max(1, (long) (waiting * share));
  }

  private static long waiting(List<Long> from, List<Long> ends) {
    return IntStream.range(0, ends.size())
        .mapToLong(p -> Math.max(0, ends.get(p) - from.get(p)))
        .sum();
  }

  /** Stops the stage if records that it has not read are gone. */
  public void requireWhole() {
    Optional<String> gap = gap();
    if (gap.isPresent()) {
      throw stop(gap.get());
    }
  }

  private LakehopException stop(String cause) {
    return new LakehopException(
        "%s. To go on without those records: lakehop reset %s --accept-loss"
            .formatted(cause, context.stage().name()));
  }

  /** What is missing between the position and the topic's oldest record. */
  public Optional<String> gap() {
    TopicPosition position = position();
    Topics.Description now = describe();
    if (!now.id().equals(position.topicId())) {
      return Optional.of(
          "topic \"%s\" was deleted and made anew, and any records not yet read went with it"
              .formatted(now.name()));
    }
    List<Long> from = position.widenedTo(now.partitions());
    List<Long> starts = topics.starts(now);
    List<Long> ends = topics.highWatermarks(now);
    List<String> gaps = new ArrayList<>();
    for (int p = 0; p < now.partitions(); p++) {
      if (starts.get(p) > from.get(p)) {
        gaps.add("offsets %d to %d of partition %d".formatted(from.get(p), starts.get(p) - 1, p));
      } else if (ends.get(p) < from.get(p)) {
        gaps.add("all from offset %d of partition %d".formatted(ends.get(p), p));
      }
    }
    return gaps.isEmpty()
        ? Optional.empty()
        : Optional.of("topic \"%s\" has lost %s".formatted(now.name(), String.join(", ", gaps)));
  }

  /** The nearest position that the topic has: past any gap, and never before what was read. */
  public TopicPosition pastGap() {
    TopicPosition position = position();
    Topics.Description now = describe();
    List<Long> starts = topics.starts(now);
    if (!now.id().equals(position.topicId())) {
      return new TopicPosition(now.id(), starts);
    }
    List<Long> from = position.widenedTo(now.partitions());
    List<Long> ends = topics.highWatermarks(now);
    return new TopicPosition(
        now.id(),
        IntStream.range(0, starts.size())
            .mapToObj(p -> Math.min(ends.get(p), Math.max(starts.get(p), from.get(p))))
            .toList());
  }

  /** The reset of a stage that goes on past a gap. */
  public Reset skipGap() {
    Optional<String> gap = gap();
    return gap.isEmpty()
        ? Reset.needless()
        : new Reset(
            "It will go on from the oldest record that it has not read.",
            gap,
            true,
            () -> moveTo(pastGap()));
  }

  /** A range with no records. */
  public TopicRange empty() {
    TopicPosition position = position();
    List<Long> offsets = position.widenedTo(describe().partitions());
    return new TopicRange(position.topicId(), offsets, offsets);
  }

  /** The range's rows. Each partition is read in order by one task. */
  public JavaRDD<InternalRow> read(
      TopicRange range, Reading reading, RecordDecoder.Factory decoders) {
    List<Integer> busy =
        IntStream.range(0, range.from().size())
            .filter(p -> range.to().get(p) > range.from().get(p))
            .boxed()
            .sorted(Comparator.comparingLong(p -> range.from().get(p) - range.to().get(p)))
            .toList();
    List<List<Integer>> pieces = new ArrayList<>();
    for (int i = 0; i < busy.size(); i++) {
      if (i < reading.batch().tasks()) {
        pieces.add(new ArrayList<>());
      }
      pieces.get(i % reading.batch().tasks()).add(busy.get(i));
    }
    return reading.pieces(
        pieces, new TopicPieces(reading.batch().lease(), input.topic(), range, decoders));
  }

  /** What each partition's decoder reported, from the reports of a batch's pieces. */
  public static Map<Integer, String> byPartition(List<String> reports) {
    Map<Integer, String> all = new TreeMap<>();
    reports.forEach(piece -> all.putAll(Json.read(piece, TopicPieces.Reports.class).byPartition()));
    return all;
  }

  /** Moves past the range, and tells what it spanned. */
  public List<Span> finish(TopicRange range) {
    moveTo(range.end());
    return IntStream.range(0, range.from().size())
        .filter(p -> range.to().get(p) > range.from().get(p))
        .mapToObj(p ->
            Span.read(Span.partition(input.topic(), p), range.from().get(p), range.to().get(p)))
        .toList();
  }

  /** Shows the position as that of a consumer group. Nothing depends on it, so nothing waits. */
  public void showPosition() {
    group.show(position().offsets());
  }

  /** How many partitions the topic had when {@link #next} last looked. */
  public int partitions() {
    return lastEnds.size();
  }

  /** The partitions with nothing beyond the position, not even in an open transaction. */
  public Set<Integer> caughtUp() {
    List<Long> ends = topics.highWatermarks(requireNonNull(topic));
    List<Long> from = position().widenedTo(ends.size());
    return IntStream.range(0, ends.size())
        .filter(p -> ends.get(p) <= from.get(p))
        .boxed()
        .collect(Collectors.toSet());
  }

  /** The offsets that waited a moment ago, also during a long batch. It never waits. */
  public long backlog() {
    TopicPosition position = reached;
    List<Long> ends = seenEnds.get();
    return position == null ? 0 : waiting(position.widenedTo(ends.size()), ends);
  }

  /** The records that wait now. Offsets that hold no record are not counted in a small lag. */
  public long lag() {
    if (topics.find(input.topic()).isEmpty()) {
      return 0;
    }
    List<Long> from = pastGap().offsets();
    List<Long> ends = topics.ends(describe());
    if (waiting(from, ends) > 100_000) {
      return waiting(from, ends);
    }
    AtomicLong records = new AtomicLong();
    for (int p = 0; p < from.size(); p++) {
      PartitionScan.read(
          context.around().kafka(),
          new TopicPartition(input.topic(), p),
          from.get(p),
          ends.get(p),
          record -> records.incrementAndGet());
    }
    return records.get();
  }
}
