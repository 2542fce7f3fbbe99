package dev.lakehop.ingest.spool;

import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.kafka.common.utils.Utils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A socket's lines, by way of the spool. */
public final class SpoolSource implements Source<SpoolSource.Range> {
  private static final int PIECE_BYTES = 48 << 20;
  private static final int WORTH_A_TASK = 4 << 20;
  private static final Duration LONGEST_FAREWELL = Duration.ofSeconds(30);

  /** The pieces of a batch: each runs from one offset to the next. */
  public record Range(List<Long> offsets) {
    long end() {
      return offsets.getLast();
    }
  }

  private final StageContext context;
  private final Rules rules;
  private final Recovery recovery;
  private final Spool spool;
  private final @Nullable Feeder feeder;
  private boolean started;
  private @Nullable Instant leaveBy;

  /** A draining stage takes what the spool holds, and opens no socket. */
  public SpoolSource(
      StageContext context, Rules rules, long capacity, Function<Spool, Feeder> feeders) {
    this.context = context;
    this.rules = rules;
    recovery = new Recovery(context);
    try {
      spool = recovery.open(capacity);
    } catch (IOException e) {
      throw recovery.unusable(e);
    }
    try {
      feeder = context.draining() ? null : feeders.apply(spool);
    } catch (RuntimeException e) {
      Utils.closeQuietly(spool, "the spool");
      throw e;
    }
    Gauge.builder("lakehop.spool.size", spool::waiting)
        .description("Lines that are not yet in the topic")
        .baseUnit("bytes")
        .tags(context.tags())
        .register(context.around().meters());
    Gauge.builder("lakehop.spool.capacity", () -> capacity)
        .description("The size of the spool at which senders must wait")
        .baseUnit("bytes")
        .tags(context.tags())
        .register(context.around().meters());
  }

  private Position position() {
    return context.notes().get(Position.NOTE, Position.class).orElseThrow();
  }

  @Override
  public Class<Range> rangeType() {
    return Range.class;
  }

  /** Both callers run only once the ledger knows of the spool. */
  private void letLinesIn() {
    if (feeder != null && !started) {
      started = true;
      feeder.start();
    }
  }

  @Override
  public void starting(Range range) {
    letLinesIn();
  }

  @Override
  public Optional<Range> next() {
    letLinesIn();
    if (spool.waiting() == 0) {
      return Optional.empty();
    }
    try {
      return Optional.of(plan(position().offset(), spool.sync()));
    } catch (IOException e) {
      throw recovery.unusable(e);
    }
  }

  private Range plan(long from, long end) throws IOException {
    long tasks =
        Math.min(
            context.spark().sparkContext().defaultParallelism(),
            Math.max(1, (end - from) / WORTH_A_TASK));
    // The driver holds a batch several times over while it hands it out.
    long most =
        Math.min(
            tasks * PIECE_BYTES,
            inOneJvm() ? Long.MAX_VALUE : Runtime.getRuntime().maxMemory() / 16);
    OptionalLong rows = context.stage().settings().maxRowsPerBatch();
    if (end - from < WORTH_A_TASK && rows.isEmpty()) {
      return new Range(List.of(from, end));
    }
    long share = Math.min(most, end - from) / tasks + 1;
    long rowsLeft = rows.orElse(Long.MAX_VALUE);
    List<Long> offsets = new ArrayList<>(List.of(from));
    long reached = from;
    try (Scan scan = new Scan(recovery.segments(), from, end)) {
      while (reached < end && offsets.size() <= tasks) {
        Frame frame = scan.next();
        rowsLeft -= frame == null ? 0 : frame.lines();
        if (rowsLeft < 0 && reached > from) {
          break;
        }
        reached = scan.offset();
        if (reached - from >= share * offsets.size()) {
          offsets.add(reached);
        }
      }
    }
    if (!offsets.contains(reached)) {
      offsets.add(reached);
    }
    return new Range(offsets);
  }

  private boolean inOneJvm() {
    return context.spark().sparkContext().isLocal();
  }

  @Override
  public Range empty() {
    return new Range(List.of(position().offset()));
  }

  @Override
  public JavaRDD<InternalRow> read(Range range, Reading reading) {
    List<Stretch> pieces = new ArrayList<>();
    for (int i = 1; i < range.offsets().size(); i++) {
      Stretch stretch =
          new Stretch.OnDisk(
              recovery.segments().folder().toString(),
              range.offsets().get(i - 1),
              range.offsets().get(i),
              position().forgiven(),
              context.stage().name());
      pieces.add(inOneJvm() ? stretch : Stretch.Carried.of(stretch));
    }
    return reading.pieces(pieces, new SpoolPieces(rules, reading.batch().recordLimit()));
  }

  @Override
  public List<Span> finish(Range range, List<String> reports) {
    Position before = position();
    context.notes().put(Position.NOTE, before.at(range.end()));
    return List.of(Span.read("spool " + before.spool(), before.offset(), range.end()));
  }

  @Override
  public void finished(Range range) {
    try {
      spool.release(range.end());
    } catch (IOException e) {
      throw recovery.unusable(e);
    }
  }

  @Override
  public long backlog() {
    return spool.waiting();
  }

  /** A replica that is stopped may never run again, so it empties its spool first. */
  @Override
  public boolean holdsUpStop() {
    if (context.id().stage().equals(context.stage().name())) {
      return false;
    }
    if (leaveBy == null) {
      leaveBy = Instant.now().plus(LONGEST_FAREWELL);
      stopFeeding();
    }
    if (spool.waiting() > 0 && Instant.now().isAfter(leaveBy)) {
      context.say("lines are left in the spool, and will be sent when this replica runs again");
      return false;
    }
    return spool.waiting() > 0;
  }

  private void stopFeeding() {
    started = true;
    spool.stopWaiting();
    if (feeder != null) {
      feeder.close();
    }
  }

  @Override
  public void close() {
    stopFeeding();
    try {
      spool.close();
    } catch (IOException e) {
      throw recovery.unusable(e);
    }
    if (spool.waiting() == 0 && context.ledger().openPlan().isEmpty()) {
      Position last = position();
      context
          .notes()
          .put(Position.NOTE, new Position(last.spool(), last.offset(), true, List.of()));
    }
  }
}
