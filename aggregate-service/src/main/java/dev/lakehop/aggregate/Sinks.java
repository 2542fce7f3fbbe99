package dev.lakehop.aggregate;

import dev.lakehop.aggregate.plan.EventTimeUse;
import dev.lakehop.aggregate.sink.ForeachSink;
import dev.lakehop.aggregate.sink.MemorySink;
import dev.lakehop.aggregate.sink.WholeResultSink;
import dev.lakehop.pipeline.Output;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.spark.Seqs;
import dev.lakehop.streaming.stage.Sink;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.ConsoleSink;
import dev.lakehop.streaming.topic.RowEncoder;
import dev.lakehop.streaming.topic.TopicSink;
import org.apache.spark.sql.ForeachWriter;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.streaming.OutputMode;

/** Picks an aggregate's sink. */
final class Sinks {
  private Sinks() {}

  static Sink of(StageQuery query, StageContext context) {
    Output to = query.stage().to();
    RowEncoder.Factory encoders = RowEncoder.json(query.output(), query.present());
    boolean complete = query.mode().equals(OutputMode.Complete());
    if (to instanceof Output.ToTopic topic) {
      return complete && !onlyGrows(query.plan())
          ? new WholeResultSink(topic.topic(), encoders, context.ledger())
          : TopicSink.byTask(topic.topic(), encoders);
    }
    if (to instanceof Output.ToForeach foreach) {
      ForeachWriter<?> writer =
          UserClasses.create(
              query.stage(),
              "to.foreach",
              foreach.className(),
              ForeachWriter.class,
              context.pipeline());
      return new ForeachSink(writer, query.output().columns(), query.present());
    }
    return to instanceof Output.ToMemory
        ? new MemorySink(
            encoders, query.output().content() == Shape.Content.UPDATES && !complete, complete)
        : new ConsoleSink(context.around().out(), encoders);
  }

  /** Whether no row ever leaves the result, and each stays in the task of its state. */
  private static boolean onlyGrows(LogicalPlan plan) {
    return plan instanceof Project project
        ? onlyGrows(project.child())
        : plan instanceof Aggregate grouping
            && Seqs.list(grouping.groupingExpressions()).stream()
                .noneMatch(EventTimeUse::isSession);
  }
}
