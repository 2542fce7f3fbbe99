package dev.lakehop.streaming.stage;

import dev.lakehop.pipeline.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;

/**
 * Which of Spark's checkpoints belongs to a stage that keeps state. The ledger names it, so a
 * checkpoint from another ledger or from before a reset is never taken up.
 *
 * @param firstBatch the batch at which its state was empty
 */
public record Checkpoint(String name, long firstBatch) {
  private static final String NOTE = "checkpoint";

  /** Where Spark reads a checkpoint. What it throws for a cut file depends on the cut. */
  private static final Set<String> READERS =
      Set.of(
          "StreamMetadata$.read",
          "HDFSMetadataLog.applyFnToBatchByStream",
          "OffsetSeq.toStreamProgress",
          "state.StateSchemaCompatibilityChecker.readSchemaFiles",
          "state.RocksDB.load");

  static boolean wasBeingRead(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .flatMap(cause -> Stream.of(cause.getStackTrace()))
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .map(method -> method.replace("org.apache.spark.sql.execution.streaming.", ""))
        .anyMatch(READERS::contains);
  }

  static Checkpoint of(StageContext context) {
    return context
        .notes()
        .get(NOTE, Checkpoint.class)
        .orElseGet(() -> {
          Checkpoint fresh =
              new Checkpoint("checkpoint-" + UUID.randomUUID(), context.ledger().nextBatch());
          context.notes().put(NOTE, fresh);
          return fresh;
        });
  }

  /** The folder of the stage's checkpoint, which a new stage is given now. */
  public static Location folder(StageContext context) {
    return context.folder().resolve(of(context).name());
  }

  /** Deletes the stage's state. */
  public static void discard(StageContext context) {
    Path folder = new Path(folder(context).qualified());
    context.notes().remove(NOTE);
    try {
      folder.getFileSystem(context.hadoop()).delete(folder, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
