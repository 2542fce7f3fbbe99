package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.Ingest;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.pipeline.Write;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * On a cluster, a local path must be the same folder on every machine. If it is not, tasks would
 * scatter a table or a state over their own disks.
 */
final class SharedFolders {
  private SharedFolders() {}

  /** Stops the stage unless its executors see each local folder that its tasks will use. */
  static void require(Flow<?> flow, StageContext context) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(context.spark().sparkContext());
    if (spark.isLocal()) {
      return;
    }
    List<String> folders =
        usedByTasks(flow, context).stream()
            .flatMap(folder -> folder.local().stream())
            .filter(Files::exists)
            .map(Path::toString)
            .toList();
    if (folders.isEmpty()) {
      return;
    }
    int tasks = spark.defaultParallelism();
    List<String> unseen =
        spark
            .parallelize(Collections.nCopies(tasks, folders), tasks)
            .flatMap(
                all -> all.stream().filter(folder -> !Files.exists(Path.of(folder))).iterator())
            .collect();
    if (!unseen.isEmpty()) {
      throw new LakehopException(
          ("its executors cannot see the folder %s. Mount it at that path on every machine, or use"
                  + " a shared store such as s3a:// or hdfs://")
              .formatted(unseen.get(0)));
    }
  }

  private static List<Location> usedByTasks(Flow<?> flow, StageContext context) {
    Stage stage = context.stage();
    if (stage instanceof Write write) {
      return List.of(write.to().path());
    }
    if (stage instanceof Export export) {
      return List.of(export.table());
    }
    if (stage instanceof Ingest ingest && ingest.from() instanceof Ingest.Folder inbox) {
      return List.of(inbox.path());
    }
    return flow.query().filter(Flow.Query::stateful).isPresent()
        ? List.of(context.folder())
        : List.of();
  }
}
