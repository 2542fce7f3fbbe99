package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.StageSettings;
import dev.lakehop.pipeline.TopicInput;
import dev.lakehop.pipeline.Write;
import java.util.List;
import java.util.Optional;

/** Reads an entry under {@code write}. */
final class WriteEntry {
  private WriteEntry() {}

  static Optional<Stage> read(StageSettings settings, Block stage) {
    Optional<TopicInput> from = StageEntry.topicInput(stage);
    Optional<Write.Table> table = StageEntry.nested(stage, "to", WriteEntry::table);
    return from.flatMap(input -> table.map(to -> new Write(settings, input, to)));
  }

  private static Optional<Write.Table> table(Block to) {
    List<String> partitionBy = to.texts("partition_by");
    return to.oneOf("hudi", "parquet")
        .flatMap(kind ->
            kind.location()
                .map(path ->
                    kind.key().equals("hudi")
                        ? hudi(path, partitionBy, to)
                        : new Write.Parquet(path, partitionBy)));
  }

  private static Write.Hudi hudi(Location path, List<String> partitionBy, Block to) {
    return new Write.Hudi(
        path,
        to.optional("key").map(Value::texts),
        to.text("order_by"),
        partitionBy,
        to.text("delete_when"),
        to.optional("table_type")
            .flatMap(value -> value.choice(Write.TableType.class))
            .orElse(Write.TableType.MERGE_ON_READ),
        to.properties("options"));
  }
}
