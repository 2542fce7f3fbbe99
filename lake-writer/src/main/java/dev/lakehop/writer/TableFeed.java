package dev.lakehop.writer;

import static java.util.Objects.requireNonNull;

import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.RecordDecoder;
import dev.lakehop.streaming.topic.TopicRange;
import dev.lakehop.streaming.topic.TopicReader;
import dev.lakehop.writer.change.ChangeDecoder;
import dev.lakehop.writer.change.Replay;
import dev.lakehop.writer.design.RowPlan;
import dev.lakehop.writer.publish.LakeTable;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.Publisher;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * A topic's records on their way into a table. A batch's files enter the table only once the ledger
 * has the batch as done, so the two can never disagree about it.
 */
final class TableFeed implements Source<TopicRange> {
  private final StageContext context;
  private final TopicReader topic;
  private final TopicColumns columns;
  private final LakeTable table;
  private final Publisher publisher;
  private final Replays replays;
  private @Nullable Publication staged;

  TableFeed(
      StageContext context,
      TopicReader topic,
      TopicColumns columns,
      LakeTable table,
      Publisher publisher,
      Replays replays) {
    this.context = context;
    this.topic = topic;
    this.columns = columns;
    this.table = table;
    this.publisher = publisher;
    this.replays = replays;
  }

  Sink sink() {
    return (batch, changes) -> {
      TopicRange range = Json.read(batch.plan().range(), TopicRange.class);
      Publication publication = publisher.begin();
      long rows = table.stage(publication, batch, range, changes);
      replays.record(publication, batch.plan());
      staged = publication;
      return Sink.Written.rows(rows);
    };
  }

  @Override
  public Class<TopicRange> rangeType() {
    return TopicRange.class;
  }

  @Override
  public Optional<TopicRange> next() {
    Optional<TopicRange> range = topic.next();
    if (context.draining() && range.isEmpty()) {
      table.settle();
      return range;
    }
    boolean backlog = range.isPresent() && topic.backlog() > range.get().size();
    table.keepUp(backlog);
    Optional<TopicRange> taken =
        range.filter(r -> context.draining() || backlog || !table.prefersToWait(r.size()));
    if (taken.isPresent()) {
      columns.follow();
    }
    return taken;
  }

  @Override
  public TopicRange empty() {
    return topic.empty();
  }

  @Override
  public JavaRDD<InternalRow> read(TopicRange range, Reading reading) {
    RowPlan rows = columns.plan();
    Replay replay =
        new Replay(
            reading.batch(),
            context.pipeline().deadLetterTopic(),
            context.stage().inputTopic().orElseThrow(),
            range.from());
    return topic.read(
        range,
        reading,
        partition ->
            partition == RecordDecoder.Factory.REPLAY
                ? replay.decoder(rows)
                : new ChangeDecoder(rows));
  }

  @Override
  public List<Span> finish(TopicRange range, List<String> reports) {
    publisher.propose(requireNonNull(staged));
    return topic.finish(range);
  }

  @Override
  public void finished(TopicRange range) {
    publisher.complete(requireNonNull(staged));
    staged = null;
    topic.showPosition();
  }

  @Override
  public long backlog() {
    return topic.backlog();
  }

  @Override
  public void close() {
    columns.close();
    table.close();
  }
}
