package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Aggregate;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.StageSettings;
import dev.lakehop.pipeline.TopicInput;
import java.time.Duration;
import java.util.Optional;

/** Reads an entry under {@code aggregate}. */
final class AggregateEntry {
  private AggregateEntry() {}

  static Optional<Stage> read(StageSettings settings, Block stage) {
    Optional<TopicInput> from = StageEntry.topicInput(stage);
    Optional<Aggregate.Query> query =
        stage.oneOf("sql", "transform").flatMap(AggregateEntry::query);
    Aggregate.Mode mode =
        stage
            .optional("mode")
            .flatMap(value -> value.choice(Aggregate.Mode.class))
            .orElse(Aggregate.Mode.UPDATE);
    Optional<Aggregate.Watermark> watermark =
        stage.optional("watermark").flatMap(v -> StageEntry.whole(v, AggregateEntry::watermark));

    Optional<Output> to = StageEntry.output(stage, true);
    if (from.isEmpty() || query.isEmpty() || to.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(new Aggregate(settings, from.get(), query.get(), mode, watermark, to.get()));
  }

  private static Optional<Aggregate.Query> query(Value value) {
    return value.as(text ->
        value.key().equals("sql") ? new Aggregate.Sql(text) : new Aggregate.TransformClass(text));
  }

  private static Optional<Aggregate.Watermark> watermark(Block block) {
    Duration delay = block.required("delay").flatMap(Value::duration).orElse(Duration.ZERO);
    Duration idle = block.optional("idle").flatMap(Value::duration).orElse(Duration.ofMinutes(1));
    Duration maxAhead =
        block.optional("max_ahead").flatMap(Value::duration).orElse(Duration.ofDays(1));
    return block
        .required("column")
        .flatMap(Value::text)
        .map(column -> new Aggregate.Watermark(column, delay, idle, maxAhead));
  }
}
