package dev.lakehop.testkit;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.ledger.Span;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reading;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.RowEncoder;
import dev.lakehop.streaming.topic.TopicRange;
import dev.lakehop.streaming.topic.TopicReader;
import dev.lakehop.streaming.topic.TopicSink;
import dev.lakehop.streaming.topic.ValueDecoder;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** The least service that the shared machinery can run: it copies a topic's rows to another. */
final class CopyService implements Service<Aggregate> {
  static final String PIPELINE =
      """
      topics:
        $in: {key: [id], partitions: 2, columns: {id: int, n: %s}}
      aggregate:
        copy: {from: {topic: $in}, sql: unused, mode: append, to: {topic: $out}, max_rows_per_batch: 500}
      """;

  private final Runnable beforeWriting;

  CopyService() {
    this(() -> {});
  }

  CopyService(Runnable beforeWriting) {
    this.beforeWriting = beforeWriting;
  }

  private record Copying(TopicReader topic, Shape shape) implements Source<TopicRange> {
    @Override
    public Class<TopicRange> rangeType() {
      return TopicRange.class;
    }

    @Override
    public Optional<TopicRange> next() {
      return topic.next();
    }

    @Override
    public TopicRange empty() {
      return topic.empty();
    }

    @Override
    public JavaRDD<InternalRow> read(TopicRange range, Reading reading) {
      Shape columns = shape;
      return topic.read(
          range, reading, partition -> new ValueDecoder(columns, ordinal -> true, ZoneOffset.UTC));
    }

    @Override
    public List<Span> finish(TopicRange range, List<String> reports) {
      return topic.finish(range);
    }

    @Override
    public long backlog() {
      return topic.backlog();
    }
  }

  @Override
  public String name() {
    return "copy";
  }

  @Override
  public Class<Aggregate> kind() {
    return Aggregate.class;
  }

  @Override
  public Optional<Shape> check(
      Aggregate stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark) {
    return input;
  }

  @Override
  public Flow<?> open(Aggregate stage, StageContext context) {
    Shape shape = context.shapeOf(stage.from().topic());
    context.publish(shape);
    Sink sink = TopicSink.inOrder(stage.outputTopic().orElseThrow(), RowEncoder.json(shape, -1));
    return Flow.of(
        new Copying(reader(stage, context), shape),
        (batch, rows) -> {
          beforeWriting.run();
          return sink.write(batch, rows);
        },
        shape.toString());
  }

  @Override
  public long lag(Aggregate stage, StageContext context) {
    return reader(stage, context).lag();
  }

  @Override
  public Reset reset(Aggregate stage, StageContext context) {
    return reader(stage, context).skipGap();
  }

  private static TopicReader reader(Aggregate stage, StageContext context) {
    return new TopicReader(context, stage.from(), 1000);
  }
}
