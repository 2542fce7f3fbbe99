package dev.lakehop.writer.files;

import java.io.Serializable;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/**
 * How Parquet is written.
 *
 * @param fileBytes the size at which a file is full
 * @param legacy whether decimals and lists take the form that Hudi's Avro reader knows
 */
public record ParquetFormat(
    CompressionCodecName codec,
    long fileBytes,
    long rowGroupBytes,
    int pageBytes,
    boolean dictionary,
    boolean legacy)
    implements Serializable {
  public static final ParquetFormat DEFAULT =
      new ParquetFormat(CompressionCodecName.ZSTD, 128L << 20, 16L << 20, 1 << 20, true, false);

  private static final int LONGEST_STATISTIC = 256;

  /** Opens files of one schema. One thread may use it. */
  public Writers writers(Configuration hadoop, StructType schema, Set<String> unique) {
    return new Writers(hadoop, schema, unique);
  }

  /** Opens files of one schema. */
  public final class Writers {
    private final Configuration settings;
    private final SQLConf sql = new SQLConf();
    private final Set<String> unique;

    private Writers(Configuration hadoop, StructType schema, Set<String> unique) {
      this.unique = unique;
      settings = new Configuration(hadoop);
      ParquetWriteSupport.setSchema(schema, settings);
      settings.setBoolean(SQLConf.PARQUET_WRITE_LEGACY_FORMAT().key(), legacy);
      settings.set(SQLConf.PARQUET_OUTPUT_TIMESTAMP_TYPE().key(), "TIMESTAMP_MICROS");
      settings.setBoolean(SQLConf.PARQUET_FIELD_ID_WRITE_ENABLED().key(), false);
      settings.setIfUnset("parquet.compression.codec.zstd.level", "1");
      // Spark otherwise refuses dates before 1582.
      sql.setConfString(SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key(), "CORRECTED");
    }

    public ParquetWriter<InternalRow> open(OutputFile file) {
      Builder builder =
          new Builder(file)
              .withConf(settings)
              .withCompressionCodec(codec)
              .withRowGroupSize(rowGroupBytes)
              .withPageSize(pageBytes)
              .withMinRowCountForPageSizeCheck(10)
              .withStatisticsTruncateLength(LONGEST_STATISTIC)
              .withDictionaryEncoding(dictionary);
      unique.forEach(column -> builder.withDictionaryEncoding(column, false));
      return SQLConf.withExistingConf(sql, () -> Io.get(builder::build));
    }
  }

  private static final class Builder extends ParquetWriter.Builder<InternalRow, Builder> {
    Builder(OutputFile file) {
      super(file);
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<InternalRow> getWriteSupport(Configuration settings) {
      return new ParquetWriteSupport();
    }
  }
}
