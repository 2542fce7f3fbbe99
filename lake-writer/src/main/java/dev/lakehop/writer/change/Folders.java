package dev.lakehop.writer.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Doubles;
import dev.lakehop.lake.sql.ParquetView;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.spark.Seqs;
import dev.lakehop.writer.design.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** Names the Hive-style folder of each row's partition. No value can lead out of the table. */
public final class Folders {
  private static final int LONGEST_NAME = 255;
  private static final int MOST_REMEMBERED = 20_000;

  private final Layout layout;
  private final TableColumns table;
  private final List<Expression> partitionValues;
  private final UnsafeProjection values;
  private final Map<UnsafeRow, UTF8String> known = new HashMap<>();

  public Folders(Layout layout, TableColumns table, List<Expression> partitionValues) {
    this.layout = layout;
    this.table = table;
    this.partitionValues = partitionValues;
    values = UnsafeProjection.create(Seqs.of(partitionValues));
  }

  /**
   * The folder below the table's own; empty if the table is not partitioned. In a Parquet table a
   * slash and the {@link ParquetView#emptyMark}s for the names of its files follow.
   */
  public UTF8String of(InternalRow row) {
    if (partitionValues.isEmpty()) {
      return UTF8String.EMPTY_UTF8;
    }
    UnsafeRow partition = values.apply(row);
    UTF8String folder = known.get(partition);
    if (folder == null) {
      folder =
          UTF8String.fromString(
              IntStream.range(0, partition.numFields())
                      .mapToObj(level -> name(partition, level))
                      .collect(joining("/"))
                  + emptyMarks(partition));
      if (known.size() == MOST_REMEMBERED) {
        known.clear();
      }
      known.put(partition.copy(), folder);
    }
    return folder;
  }

  private String emptyMarks(UnsafeRow partition) {
    return !layout.parquet()
        ? ""
        : IntStream.range(0, partition.numFields())
            .filter(level ->
                partitionValues.get(level).dataType().equals(DataTypes.StringType)
                    && !partition.isNullAt(level)
                    && partition.getUTF8String(level).numBytes() == 0)
            .mapToObj(ParquetView::emptyMark)
            .collect(joining("", "/", ""));
  }

  private String name(UnsafeRow partition, int level) {
    String column = layout.partitions().get(level).column();
    Bytes text = new Bytes(32);
    if (!partition.isNullAt(level)) {
      new JsonWriter(partitionValues.get(level).dataType()).writeText(partition, level, text);
    }
    // Hudi's readers find the folder for "column = value" by spelling it just so.
    String value = PartitionPathEncodeUtils.escapePartitionValue(text.toString());
    String label = PartitionPathEncodeUtils.escapePathName(table.storedName(column));
    if (layout.parquet()) {
      boolean string = partitionValues.get(level).dataType().equals(DataTypes.StringType);
      value =
          string && isMisread(text.toString()) && value.equals(text.toString())
              ? escapeFirst(value)
              : value;
      label = label.startsWith(".") ? escapeFirst(label) : label;
    }
    String name = label + "=" + value;
    if (name.getBytes(UTF_8).length > LONGEST_NAME) {
      throw new BadRecord(
          Reason.QUERY,
          "the value of \"%s\" makes a folder name of more than %d bytes"
              .formatted(column, LONGEST_NAME));
    }
    return name;
  }

  /**
   * Whether a reader that guesses types would take the string for null, or for a number spelled
   * otherwise.
   */
  private static boolean isMisread(String text) {
    return text.matches("(?i)null|" + PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH)
        || (Doubles.tryParse(text.trim()) != null && !text.matches("0|-?[1-9]\\d{0,17}"));
  }

  private static String escapeFirst(String text) {
    return "%%%02X%s".formatted((int) text.charAt(0), text.substring(1));
  }
}
