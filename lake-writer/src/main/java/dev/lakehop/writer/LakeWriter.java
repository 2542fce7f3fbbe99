package dev.lakehop.writer;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.host.ServiceProgram;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicReader;
import dev.lakehop.writer.design.Design;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.design.RowPlan;
import dev.lakehop.writer.hudi.HudiOptions;
import dev.lakehop.writer.publish.LakeTable;
import dev.lakehop.writer.publish.Publisher;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** Writes a topic to a Hudi or Parquet table. */
public final class LakeWriter implements Service<Write> {
  public static void main(String[] args) {
    System.exit(ServiceProgram.run(new LakeWriter(), args));
  }

  @Override
  public String name() {
    return "lake-writer";
  }

  @Override
  public Class<Write> kind() {
    return Write.class;
  }

  @Override
  public Optional<Shape> check(
      Write stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark) {
    HudiOptions _ = HudiOptions.of(stage);
    return input.map(topic -> new Design(stage, topic, spark.get()).columns().shape());
  }

  @Override
  public Flow<?> open(Write stage, StageContext context) {
    Shape shape = context.shapeOf(stage.from().topic());
    Design design = new Design(stage, shape, context.spark());
    Destination destination = new Destination(stage, context);
    destination.claim().assume();
    Publisher publisher = destination.recover();
    LakeTable table = destination.open(publisher);

    Optional<Head> found = table.head();
    TableColumns columns = found.map(design::columns).orElseGet(design::columns);
    TopicReader topic = destination.resume(found);
    String deleteWhen = stage.to() instanceof Write.Hudi hudi ? hudi.deleteWhen().orElse("") : "";
    // A derived topic's columns are no setting: no one could change them back.
    String definition =
        (shape.derived() ? "" : shape.columns().json()) + design.layout() + deleteWhen;
    // Once the table has wider columns, the earlier settings could no longer finish the batch.
    context.admit(definition);
    Head head = new Head(columns, design.layout(), topic.position());
    table.declare(head);
    Replays replays = destination.replays();
    replays.reconcile(publisher, stage.from().topic(), head.position());

    RowPlan plan = design.plan(columns, context.pipeline().timezone());
    TableFeed feed =
        new TableFeed(
            context,
            topic,
            new TopicColumns(stage, context, table, plan),
            table,
            publisher,
            replays);
    return Flow.of(feed, feed.sink(), definition);
  }

  @Override
  public long lag(Write stage, StageContext context) {
    return new Destination(stage, context).observedReader().lag();
  }

  @Override
  public Reset reset(Write stage, StageContext context) {
    return new Destination(stage, context).reset();
  }

  @Override
  public List<Finding> audit(Write stage, StageContext context) {
    return new Destination(stage, context).audit();
  }
}
