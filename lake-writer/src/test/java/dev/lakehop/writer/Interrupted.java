package dev.lakehop.writer;

import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.topic.TopicRange;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A writer's feed, with something happening just before and just after the ledger decides a batch.
 */
record Interrupted(TableFeed feed, Runnable beforeDecision, Runnable afterDecision)
    implements Source<TopicRange> {
  @Override
  public List<Span> finish(TopicRange range, List<String> reports) {
    List<Span> spans = feed.finish(range, reports);
    beforeDecision.run();
    return spans;
  }

  @Override
  public void finished(TopicRange range) {
    afterDecision.run();
    feed.finished(range);
  }

  @Override
  public Class<TopicRange> rangeType() {
    return feed.rangeType();
  }

  @Override
  public Optional<TopicRange> next() {
    return feed.next();
  }

  @Override
  public TopicRange empty() {
    return feed.empty();
  }

  @Override
  public JavaRDD<InternalRow> read(TopicRange range, Reading reading) {
    return feed.read(range, reading);
  }

  @Override
  public long backlog() {
    return feed.backlog();
  }

  @Override
  public void close() {
    feed.close();
  }
}
