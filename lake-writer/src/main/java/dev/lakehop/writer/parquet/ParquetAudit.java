package dev.lakehop.writer.parquet;

import dev.lakehop.lake.table.TableFile;
import dev.lakehop.streaming.stage.Finding;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.writer.files.Recount;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.files.TaskSettings;
import dev.lakehop.writer.publish.TableFolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Checks that a Parquet table has just the files and rows that its writer recorded. */
public final class ParquetAudit {
  private ParquetAudit() {}

  public static List<Finding> of(StageContext context, TableFolder folder) {
    ParquetTable.Contents contents = ParquetTable.contents(folder).orElseThrow();
    PartNames found = PartNames.in(folder);
    List<String> faults = new ArrayList<>();
    found
        .strays()
        .forEach(path -> faults.add("the file %s was not written by this stage".formatted(path)));
    Map<Long, String> files = new HashMap<>(found.byNumber());
    // A running stage may have added files since its record was read.
    files.keySet().removeIf(number -> number >= contents.files());
    LongStream.range(0, contents.files())
        .filter(number -> !files.containsKey(number))
        .forEach(number -> faults.add("the file part-%09d.parquet is gone".formatted(number)));

    TaskSettings tasks = new TaskSettings(context, folder.location());
    Staging table = tasks.staging("");
    List<Recount> counts =
        tasks.spark().parallelize(List.copyOf(files.values())).map(f -> count(table, f)).collect();
    return Recount.findings(counts, faults, contents.rows());
  }

  private static Recount count(Staging table, String file) {
    return Recount.of(
        file,
        () ->
            Recount.verify(
                table, new TableFile(List.of(table.inTable(file)), List.of(), List.of())));
  }
}
