package dev.lakehop.ingest;

import dev.lakehop.ingest.files.FileSource;
import dev.lakehop.ingest.files.Inbox;
import dev.lakehop.ingest.socket.Dialer;
import dev.lakehop.ingest.socket.Listener;
import dev.lakehop.ingest.spool.Recovery;
import dev.lakehop.ingest.spool.SpoolSource;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.format.Rules;
import dev.lakehop.streaming.host.ServiceProgram;
import dev.lakehop.streaming.stage.Flow;
import dev.lakehop.streaming.stage.Reset;
import dev.lakehop.streaming.stage.Service;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.stage.Source;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.ConsoleSink;
import dev.lakehop.streaming.topic.RowEncoder;
import dev.lakehop.streaming.topic.TopicSink;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;

/** Takes records from files and sockets into a topic. */
public final class IngestService implements Service<Ingest> {
  public static void main(String[] args) {
    System.exit(ServiceProgram.run(new IngestService(), args));
  }

  @Override
  public String name() {
    return "ingest-service";
  }

  @Override
  public Class<Ingest> kind() {
    return Ingest.class;
  }

  @Override
  public Optional<Shape> check(
      Ingest stage, Pipeline pipeline, Optional<Shape> input, Supplier<SparkSession> spark) {
    Rules.of(stage, pipeline).check(stage);
    if (stage.from() instanceof Ingest.Folder folder) {
      FileSource.check(stage, folder);
    } else if (pipeline.state().local().isEmpty()) {
      throw stage.mistake(
          "from", "a socket needs a local disk for its spool, and \"state\" is a URI");
    }
    return stage.outputTopic().flatMap(topic -> Shape.declared(pipeline, topic));
  }

  @Override
  public Flow<?> open(Ingest stage, StageContext context) {
    Rules rules = Rules.of(stage, context.pipeline());
    rules.check(stage);
    Sink sink =
        stage
            .outputTopic()
            .map(topic ->
                rules.shape().keyed()
                    ? TopicSink.inOrder(topic, RowEncoder.encoded())
                    : TopicSink.keyless(topic, RowEncoder.encoded()))
            .orElseGet(() -> new ConsoleSink(context.around().out(), RowEncoder.encoded()));
    Source<?> source =
        stage.from() instanceof Ingest.Folder folder
            ? new FileSource(folder, rules, context)
            : spooled(stage, rules, context);
    return Flow.of(source, sink, rules.definition() + stage.to());
  }

  private static Source<?> spooled(Ingest stage, Rules rules, StageContext context) {
    if (stage.from() instanceof Ingest.Listen listen) {
      return new SpoolSource(
          context, rules, listen.spoolBytes(), spool -> new Listener(listen, spool, context));
    }
    Ingest.Connect connect = (Ingest.Connect) stage.from();
    return new SpoolSource(
        context,
        rules,
        connect.spoolBytes(),
        spool -> new Dialer(connect.address(), spool, context));
  }

  @Override
  public long lag(Ingest stage, StageContext context) {
    return stage.from() instanceof Ingest.Folder folder
        ? new Inbox(folder, Rules.of(stage, context.pipeline()), context).lag()
        : new Recovery(context).lag();
  }

  @Override
  public Reset reset(Ingest stage, StageContext context) {
    return stage.from() instanceof Ingest.Folder folder
        ? new Inbox(folder, Rules.of(stage, context.pipeline()), context).reset()
        : new Recovery(context).reset();
  }
}
