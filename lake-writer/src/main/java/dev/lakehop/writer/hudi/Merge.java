package dev.lakehop.writer.hudi;

import com.google.common.collect.Lists;
import dev.lakehop.lake.table.ParquetRows;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.lake.table.TableFile;
import dev.lakehop.writer.design.Evolution;
import dev.lakehop.writer.files.ParquetFile;
import dev.lakehop.writer.files.ParquetSchema;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.index.KeyMap;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.inventory.Tally;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A file group's present rows. Its logs hold only winners, so a key's newest entry is the truth:
 * files are read newest first, and only keys are held in memory.
 */
final class Merge {
  /** Takes rows, each valid until the next. */
  interface Rows {
    void take(InternalRow row) throws IOException;
  }

  private Merge() {}

  /**
   * Gives each present row once, in no set order.
   *
   * @param wanted columns of the files, among them the record key
   * @return how many rows there were
   */
  static long read(Staging table, FileGroup group, StructType wanted, boolean keyed, Rows out)
      throws IOException {
    int key = wanted.fieldIndex(HoodieRecord.RECORD_KEY_METADATA_FIELD);
    long count = 0;
    try (KeyMap seen = new KeyMap()) {
      for (DataFile data : keyed ? Lists.reverse(group.files()) : group.files()) {
        TaskContext.get().killTaskIfInterrupted();
        TableFile file = data.open(table);
        file.deleted().forEach(gone -> seen.add(gone, 0));
        file.moved().forEach(gone -> seen.add(gone, 0));
        try (ParquetRows rows = new ParquetRows(table.hadoop(), file, wanted)) {
          if (keyed) {
            rows.preview(key, seen::expect);
          }
          while (rows.hasNext()) {
            InternalRow row = rows.next();
            if (!keyed || isFirst(row.getUTF8String(key), seen, data.base())) {
              out.take(row);
              count++;
            }
          }
        }
      }
    }
    return count;
  }

  private static boolean isFirst(UTF8String key, KeyMap seen, boolean lastFile) {
    if (lastFile) {
      return !seen.contains(key);
    }
    int before = seen.size();
    seen.add(key, 0);
    return seen.size() > before;
  }

  /**
   * Writes the groups' rows to new base files, in so many tasks. Rows keep their commit times.
   *
   * @param earlier the columns with which the groups' files were written
   */
  static List<GroupWrite.Staged> rewrite(
      JavaSparkContext spark,
      Writing writing,
      TableColumns earlier,
      List<FileGroup> groups,
      int tasks) {
    if (groups.isEmpty()) {
      return List.of();
    }
    StructType readable =
        (StructType) Evolution.withScalars(writing.columns().inFiles(), earlier.inFiles());
    List<List<FileGroup>> shares =
        Stream.<List<FileGroup>>generate(ArrayList::new)
            .limit(Math.min(tasks, groups.size()))
            .toList();
    List<FileGroup> bySize =
        groups.stream().sorted(Comparator.comparingLong(group -> -group.bytes())).toList();
    for (int i = 0; i < bySize.size(); i++) {
      shares.get(i % shares.size()).add(bySize.get(i));
    }
    return spark
        .parallelize(shares, shares.size())
        .flatMap(share -> {
          ParquetSchema schema = writing.schema();
          UnsafeProjection convert =
              Evolution.widening(readable, writing.columns().inFiles(), TableColumns.META.size());
          List<GroupWrite.Staged> written = new ArrayList<>();
          for (FileGroup group : share) {
            written.add(rewrite(writing, schema, readable, convert, group));
          }
          return written.iterator();
        })
        .collect();
  }

  private static GroupWrite.Staged rewrite(
      Writing writing,
      ParquetSchema schema,
      StructType readable,
      UnsafeProjection convert,
      FileGroup group)
      throws IOException {
    String name = writing.baseName(group.id());
    String staged = writing.staging().newFile();
    ParquetFile base =
        new ParquetFile(
            schema, Writing.constants(group.id(), name), writing.staging().create(staged));
    long rows =
        read(
            writing.staging(),
            group,
            readable,
            writing.columns().keyed(),
            row -> base.write(row, convert.apply(row)));
    DataFile file = new DataFile(group.id().path(name), writing.instant(), base.finish(), rows);
    return new GroupWrite.Staged(new GroupWrite(group.id(), file, Tally.NONE), staged);
  }
}
