package dev.lakehop.writer;

import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicRange;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** The writer, with something happening just before and just after the ledger decides a batch. */
record Interrupted(Runnable beforeDecision, Runnable afterDecision) implements Service<Write> {
  private static final LakeWriter REAL = new LakeWriter();

  @Override
  public Flow<?> open(Write stage, StageContext context) {
    Flow<?> flow = REAL.open(stage, context);
    return Flow.of(around((TableFeed) flow.source()), flow.sink(), flow.definition());
  }

  private Source<TopicRange> around(TableFeed feed) {
    return new Source<>() {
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
    };
  }

  @Override
  public String name() {
    return REAL.name();
  }

  @Override
  public Class<Write> kind() {
    return REAL.kind();
  }

  @Override
  public Optional<Shape> check(
      Write stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark) {
    return REAL.check(stage, pipeline, input, spark);
  }

  @Override
  public long lag(Write stage, StageContext context) {
    return REAL.lag(stage, context);
  }

  @Override
  public Reset reset(Write stage, StageContext context) {
    return REAL.reset(stage, context);
  }
}
