package dev.lakehop.writer.parquet;

import dev.lakehop.lake.table.ParquetRows;
import dev.lakehop.lake.table.TableFile;
import dev.lakehop.writer.design.Evolution;
import dev.lakehop.writer.files.ParquetFile;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.files.TaskSettings;
import dev.lakehop.writer.publish.Publication;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/**
 * Gives a table's files wider types, since Spark cannot read a column whose type differs between
 * files. Each keeps its name, its columns and its rows, so no reader ever sees a row twice.
 */
final class Widening {
  private record Copy(String staged, String path) implements Serializable {}

  private Widening() {}

  static void stage(
      TaskSettings tasks, Publication publication, List<String> files, StructType columns) {
    Staging staging = tasks.staging(publication.folder());
    tasks
        .spark()
        .parallelize(files)
        .flatMap(file -> widen(staging, file, columns).stream().iterator())
        .collect()
        .forEach(copy -> publication.addFile(copy.staged(), copy.path()));
  }

  /** Nothing if the file lacks the columns that are widened. */
  private static Optional<Copy> widen(Staging staging, String file, StructType columns)
      throws IOException {
    TableFile old = TableFile.open(staging.hadoop(), staging.inTable(file));
    try (ParquetRows rows = new ParquetRows(staging.hadoop(), old, written -> written)) {
      StructType narrow = rows.hasNext() ? rows.columns() : new StructType();
      StructType wide = (StructType) Evolution.withScalars(narrow, columns);
      if (!Evolution.widens(narrow, wide)) {
        return Optional.empty();
      }
      String staged = staging.newFile();
      ParquetFile copy =
          new ParquetFile(
              PartitionFiles.schema(staging.hadoop(), wide), Map.of(), staging.create(staged));
      UnsafeProjection convert = Evolution.widening(narrow, wide, 0);
      while (rows.hasNext()) {
        copy.write(InternalRow.empty(), convert.apply(rows.next()));
      }
      copy.finish();
      return Optional.of(new Copy(staged, file));
    }
  }
}
