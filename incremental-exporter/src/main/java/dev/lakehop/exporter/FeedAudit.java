package dev.lakehop.exporter;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.Layout;
import dev.lakehop.lake.read.Tasks;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.lake.timeline.Version;
import dev.lakehop.pipeline.Export;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonRowReader;
import dev.lakehop.streaming.codec.TimeFormats;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Entry;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.StageContext;
import java.io.Serializable;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Compares the applied feed with the table at the exporter's position, as a Spark job. */
final class FeedAudit {
  private static final int KEYS_SHOWN = 3;

  /** One side's rows, and the sum of their hashes. */
  private record Sum(long rows, long checksum) implements Serializable {
    Sum plus(Sum more) {
      return new Sum(rows + more.rows, checksum + more.checksum);
    }

    static Sum of(UTF8String key, @Nullable UTF8String row) {
      return row == null
          ? new Sum(0, 0)
          : new Sum(1, XXH64.hashUTF8String(row, XXH64.hashUTF8String(key, 0)));
    }

    @Override
    public String toString() {
      return "%d rows with checksum %016x".formatted(rows, checksum);
    }
  }

  private record Tally(Sum feed, Sum table, long differing, List<String> keys)
      implements Serializable {
    static final Tally NONE = new Tally(new Sum(0, 0), new Sum(0, 0), 0, List.of());

    Tally plus(Tally more) {
      return new Tally(
          feed.plus(more.feed),
          table.plus(more.table),
          differing + more.differing,
          more.keys.isEmpty()
              ? keys
              : Stream.concat(keys.stream(), more.keys.stream()).limit(KEYS_SHOWN).toList());
    }
  }

  private FeedAudit() {}

  static Optional<Finding> of(Export stage, StageContext context) {
    Topics topics = context.around().topics();
    Optional<Topics.Description> topic = stage.outputTopic().flatMap(topics::find);
    Optional<Position> position = Position.in(context.notes());
    if (topic.isEmpty() || position.isEmpty()) {
      return Optional.empty();
    }
    if (position.get().unfinished() != null
        || Course.isLevelRequested(context.notes())
        || !position.get().settings().equals(Position.Settings.of(stage, context))) {
      return Optional.of(
          Finding.notCheckable(
              "the feed is on its way to a state of the table, so the two cannot be compared yet"));
    }
    try {
      HudiTable table =
          HudiTable.find(stage.table(), context.hadoop())
              .orElseThrow(() -> new HistoryGone("there is no table"));
      Layout layout = table.layout().orElseThrow(() -> new HistoryGone("the table has no commits"));
      return Optional.of(
          compare(
              context,
              table,
              Feed.of(stage, layout, table.isOwn(), context::spark),
              position.get(),
              topic.get()));
    } catch (HistoryGone e) {
      return Optional.of(
          Finding.notCheckable(
              "the feed cannot be compared with the table as it was then: " + e.getMessage()));
    }
  }

  /** Whether retention has removed the start of a feed that compaction does not keep whole. */
  static boolean hasExpired(Export stage, StageContext context) {
    Topics topics = context.around().topics();
    return stage.format() == Export.Format.DEBEZIUM
        && stage.outputTopic().flatMap(topics::find).stream()
            .flatMap(topic -> topics.starts(topic).stream())
            .anyMatch(start -> start > 0);
  }

  private static Finding compare(
      StageContext context,
      HudiTable table,
      Feed feed,
      Position position,
      Topics.Description topic) {
    Version version = position.version();
    Step step = new Step(Step.Kind.LEVEL, version, version, List.of(), "", ends(context, topic));
    StepReader reader = new StepReader(context, table, feed, step);
    boolean expired = hasExpired((Export) context.stage(), context);
    boolean whole = position.whole() && !expired;
    int largest =
        context.around().topics().recordLimit(topic.name())
            - (feed.debezium() ? Origin.envelopeBytes(table) : 0);
    Tally tally =
        reader
            .comparisons(Tasks.worth(context.spark(), reader.lots().get(0).rows()))
            .mapPartitions(keys -> List.of(tally(keys, feed, whole, largest)).iterator())
            .reduce(Tally::plus);
    String state = "the table at commit " + version.newest();
    if (tally.differing() > 0) {
      return Finding.failed(
          "the feed has %s, and %s has %s. They differ in %d keys, such as %s. To bring the feed level, use: lakehop reset %s"
              .formatted(
                  tally.feed(),
                  state,
                  tally.table(),
                  tally.differing(),
                  String.join(", ", tally.keys()),
                  context.stage().name()));
    }
    return expired
        ? Finding.notCheckable(
            "retention has removed the start of the feed. The %s that are left agree with %s"
                .formatted(tally.feed(), state))
        : Finding.confirmed(
            "the feed has %s, %s %s"
                .formatted(tally.feed(), whole ? "as has" : "which agree with", state));
  }

  /** Where the feed ended when the ledger was read. A stage that runs has gone on since. */
  private static List<Long> ends(StageContext context, Topics.Description topic) {
    List<Long> ends = new ArrayList<>(context.around().topics().ends(topic));
    LedgerState then = context.ledger();
    LedgerState now =
        LedgerState.read(context.around().kafka(), context.around().topics(), context.id());
    if (now.nextBatch() == then.nextBatch() && now.openPlan().isEmpty()) {
      return ends;
    }
    if (then.history().size() < Entry.BATCHES_KEPT) {
      Collections.fill(ends, 0L);
    }
    then.history().stream()
        .flatMap(batch -> batch.output().stream())
        .filter(span -> span.partition() < ends.size())
        .forEach(span -> ends.set(span.partition(), span.to()));
    return ends;
  }

  private static Tally tally(Iterator<Comparison> keys, Feed feed, boolean whole, int largest) {
    RowText text = new RowText(feed);
    JsonRowReader parser =
        JsonRowReader.of(feed.shape().columns(), any -> true, TimeFormats.in(ZoneOffset.UTC));
    Bytes tableBuffer = new Bytes(256);
    Bytes feedBuffer = new Bytes(256);
    Tally tally = Tally.NONE;
    while (keys.hasNext()) {
      Comparison both = keys.next();
      InternalRow row = both.row(text);
      UTF8String inTable = row != null && text.belongs(row) ? text.write(row, tableBuffer) : null;
      UTF8String inFeed = both.inFeed();
      boolean deadLetter = inTable != null && inTable.numBytes() + both.key().numBytes() > largest;
      if ((deadLetter && !Objects.equals(inFeed, inTable)) || (inFeed == null && !whole)) {
        continue;
      }
      if (inFeed != null && !inFeed.equals(inTable)) {
        inFeed = respelled(inFeed, parser, text, feedBuffer);
      }
      boolean same = Objects.equals(inFeed, inTable);
      tally =
          tally.plus(
              new Tally(
                  Sum.of(both.key(), inFeed),
                  Sum.of(both.key(), inTable),
                  same ? 0 : 1,
                  same ? List.of() : List.of(both.key().toString())));
    }
    return tally;
  }

  /** As today's columns would spell it: a widened decimal has more zeros. */
  private static UTF8String respelled(
      UTF8String json, JsonRowReader parser, RowText text, Bytes buffer) {
    byte[] bytes = json.getBytes();
    try {
      return text.write(parser.read(bytes, 0, bytes.length), buffer);
    } catch (BadRecord e) {
      return json;
    }
  }
}
