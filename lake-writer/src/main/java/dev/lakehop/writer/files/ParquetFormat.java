package dev.lakehop.writer.files;

import java.io.Serializable;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * How Parquet is written.
 *
 * @param fileBytes the size at which a file is full
 * @param legacy whether decimals and lists take the form that Hudi's Avro reader knows
 * @param properties Parquet's own
 */
public record ParquetFormat(
    CompressionCodecName codec,
    long fileBytes,
    long rowGroupBytes,
    int pageBytes,
    boolean dictionary,
    boolean legacy,
    Map<String, String> properties)
    implements Serializable {
  public static final ParquetFormat DEFAULT =
      new ParquetFormat(
          CompressionCodecName.ZSTD, 128L << 20, 16L << 20, 1 << 20, true, false, Map.of());
}
