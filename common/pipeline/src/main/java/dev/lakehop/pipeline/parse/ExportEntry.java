package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Output;
import dev.lakehop.pipeline.Since;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.StageSettings;
import java.util.List;
import java.util.Optional;

/** Reads an entry under {@code export}. */
final class ExportEntry {
  private ExportEntry() {}

  static Optional<Stage> read(StageSettings settings, Block stage) {
    Export.Format format =
        stage
            .optional("format")
            .flatMap(value -> value.choice(Export.Format.class))
            .orElse(Export.Format.LATEST_STATE);
    List<String> key = stage.texts("key");
    List<String> columns = stage.texts("columns");
    Optional<String> where = stage.text("where");
    Optional<Output> output = StageEntry.output(stage, false);
    return StageEntry.nested(
        stage,
        "from",
        from -> {
          Since since = StageEntry.since(from);
          return from.required("hudi")
              .flatMap(Value::location)
              .flatMap(table ->
                  output.map(
                      to -> new Export(settings, table, since, format, key, columns, where, to)));
        });
  }
}
