package dev.lakehop.exporter;

import dev.lakehop.lake.read.HudiTable;
import dev.lakehop.lake.read.Layout;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.lake.timeline.Timeline;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Since;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.host.ServiceProgram;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.spark.Sessions;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.ConsoleSink;
import dev.lakehop.streaming.topic.RowEncoder;
import dev.lakehop.streaming.topic.TopicSink;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;

/** The service that publishes each change of a Hudi table to a topic. */
public final class IncrementalExporter implements Service<Export> {
  public static void main(String[] arguments) {
    System.exit(ServiceProgram.run(new IncrementalExporter(), arguments));
  }

  @Override
  public String name() {
    return "incremental-exporter";
  }

  @Override
  public Class<Export> kind() {
    return Export.class;
  }

  @Override
  public Optional<Shape> check(
      Export stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark) {
    if (input.isPresent()) {
      return Optional.of(Feed.of(stage, Layout.of(input.get()), true, spark).shape());
    }
    // A table elsewhere may be out of reach of whoever checks the file.
    return stage
        .table()
        .local()
        .filter(path -> pipeline.upstreamOf(stage).isEmpty())
        .flatMap(path -> HudiTable.find(stage.table(), Sessions.hadoop(pipeline, stage)))
        .flatMap(table ->
            table.layout().map(layout -> Feed.of(stage, layout, table.isOwn(), spark).shape()));
  }

  @Override
  public Flow<?> open(Export stage, StageContext context) {
    Position.Settings settings = Position.Settings.of(stage, context);
    Position.in(context.notes())
        .map(Position::settings)
        .filter(old ->
            old.format() != settings.format()
                && !old.topic().isEmpty()
                && old.topic().equals(settings.topic()))
        .ifPresent(old -> {
          throw stage.mistake(
              "format",
              "its topic holds records of another format. Change it back, or export to a new topic");
        });
    TableSource source = new TableSource(stage, context, settings);
    Sink sink =
        stage
            .outputTopic()
            .map(topic -> TopicSink.byTask(topic, RowEncoder.encoded()))
            .orElseGet(() -> new ConsoleSink(context.around().out(), RowEncoder.encoded()));
    return Flow.of(
        source,
        (batch, rows) -> write(sink, batch, rows, source),
        settings.format() + settings.rows());
  }

  private static Sink.Written write(
      Sink sink, Batch batch, JavaRDD<InternalRow> rows, TableSource source) {
    try {
      return sink.write(batch, rows);
    } catch (Exception e) {
      throw source.explained(e);
    }
  }

  @Override
  public long lag(Export stage, StageContext context) {
    Optional<HudiTable> table = HudiTable.find(stage.table(), context.hadoop());
    Optional<Position> position = Position.in(context.notes());
    if (table.isEmpty() || (position.isEmpty() && stage.since() instanceof Since.Latest)) {
      return 0;
    }
    try {
      if (position.isPresent()) {
        return Backlog.of(table.get(), position.get());
      }
      Timeline timeline = table.get().timeline();
      return stage.since() instanceof Since.At at
          ? Backlog.rows(timeline.after(timeline.at(at.time()), Integer.MAX_VALUE))
          : Backlog.ofAll(table.get());
    } catch (HistoryGone e) {
      return Backlog.ofAll(table.get());
    }
  }

  @Override
  public Reset reset(Export stage, StageContext context) {
    Optional<HudiTable> table = HudiTable.find(stage.table(), context.hadoop());
    Optional<Position> position = Position.in(context.notes());
    boolean behind = position.isPresent() && lag(stage, context) > 0;
    Optional<String> loss =
        behind && stage.format() == Export.Format.DEBEZIUM
            ? Optional.of(
                "the versions that rows had between "
                    + Backlog.describe(table, position)
                    + (FeedAudit.hasExpired(stage, context)
                        ? ", and the deletes of keys whose records the topic's retention has removed"
                        : ""))
            : Optional.empty();
    return new Reset(
        "At its next start it will compare its feed with the table, send the rows that differ, and delete those that the table no longer has.",
        loss,
        !canFinishOpenBatch(stage, context, table),
        true,
        () -> Course.requestLevel(context.notes()));
  }

  private static boolean canFinishOpenBatch(
      Export stage, StageContext context, Optional<HudiTable> table) {
    Optional<Step> step =
        context.ledger().openPlan().map(plan -> Json.read(plan.range(), Range.class).step());
    Optional<Layout> layout = table.flatMap(HudiTable::layout);
    if (step.isEmpty() || layout.isEmpty()) {
      return false;
    }
    try {
      Feed feed = Feed.of(stage, layout.get(), table.orElseThrow().isOwn(), context::spark);
      var _ = new StepReader(context, table.orElseThrow(), feed, step.get());
      return Position.in(context.notes())
          .orElseThrow()
          .settings()
          .equals(Position.Settings.of(stage, context));
    } catch (HistoryGone e) {
      return false;
    }
  }

  @Override
  public List<Finding> audit(Export stage, StageContext context) {
    return FeedAudit.of(stage, context).stream().toList();
  }
}
