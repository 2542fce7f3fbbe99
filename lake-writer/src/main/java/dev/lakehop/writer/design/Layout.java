package dev.lakehop.writer.design;

import java.io.Serializable;
import java.util.List;

/**
 * What is fixed about a table once it exists, beside its key.
 *
 * @param type {@code merge_on_read}, {@code copy_on_write} or {@code parquet}
 * @param orderBy a declared column, or empty
 */
public record Layout(String type, String orderBy, List<Partition> partitions)
    implements Serializable {
  static final String PARQUET = "parquet";

  /** A partition column, and the entry of {@code partition_by} that gives it. */
  public record Partition(String column, String written) implements Serializable {}

  public boolean parquet() {
    return type.equals(PARQUET);
  }

  public boolean copyOnWrite() {
    return type.equals("copy_on_write");
  }

  public List<String> partitionColumns() {
    return partitions.stream().map(Partition::column).toList();
  }
}
