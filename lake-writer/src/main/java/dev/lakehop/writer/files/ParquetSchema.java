package dev.lakehop.writer.files;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * What the Parquet files of one task share. A file has some string columns of its own, if it is
 * Hudi's, and then the columns of the rows.
 */
public final class ParquetSchema {
  final ParquetFormat format;
  final StructType rows;
  final MessageType message;
  final Map<String, String> footer;
  final ParquetProperties properties;

  @SuppressWarnings("deprecation") // Parquet's page store takes no other type.
  final BytesInputCompressor compressor;

  private final Configuration settings;
  private final SQLConf sql = new SQLConf();

  /**
   * @param unique the columns that never repeat a value, and so need no dictionary
   */
  public ParquetSchema(
      Configuration hadoop,
      ParquetFormat format,
      StructType leading,
      StructType rows,
      Set<String> unique) {
    this.format = format;
    this.rows = rows;
    settings = new Configuration(hadoop);
    settings.setBoolean(SQLConf.PARQUET_WRITE_LEGACY_FORMAT().key(), format.legacy());
    settings.set(SQLConf.PARQUET_OUTPUT_TIMESTAMP_TYPE().key(), "TIMESTAMP_MICROS");
    settings.setBoolean(SQLConf.PARQUET_FIELD_ID_WRITE_ENABLED().key(), false);
    format.properties().forEach(settings::set);
    settings.setIfUnset("parquet.compression.codec.zstd.level", "1");
    // Spark otherwise refuses dates before 1582.
    sql.setConfString(SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key(), "CORRECTED");
    WriteSupport.WriteContext whole =
        sparkWriter(Stream.of(leading, rows).flatMap(part -> Stream.of(part.fields())).toList())
            .context();
    message = whole.getSchema();
    footer = whole.getExtraMetaData();
    ParquetProperties.Builder builder =
        ParquetProperties.builder()
            .withPageSize(format.pageBytes())
            .withMinRowCountForPageSizeCheck(1)
            .withPageRowCountLimit(
                settings.getInt(
                    ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT,
                    ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT))
            .withDictionaryEncoding(format.dictionary());
    unique.forEach(column -> builder.withDictionaryEncoding(column, false));
    settings
        .getPropsWithPrefix(ParquetOutputFormat.BLOOM_FILTER_EXPECTED_NDV + "#")
        .forEach((column, values) -> builder.withBloomFilterNDV(column, Long.parseLong(values)));
    settings
        .getPropsWithPrefix(ParquetOutputFormat.BLOOM_FILTER_ENABLED + "#")
        .forEach((column, on) -> builder.withBloomFilterEnabled(column, Boolean.parseBoolean(on)));
    properties = builder.build();
    compressor = new CodecFactory(settings, format.pageBytes()).getCompressor(format.codec());
  }

  /** Spark's own way of writing rows of some fields, and what it makes of their types. */
  record SparkWriter(ParquetWriteSupport support, WriteSupport.WriteContext context) {}

  SparkWriter sparkWriter(List<StructField> fields) {
    ParquetWriteSupport.setSchema(DataTypes.createStructType(fields), settings);
    return SQLConf.withExistingConf(
        sql,
        () -> {
          ParquetWriteSupport support = new ParquetWriteSupport();
          return new SparkWriter(support, support.init(settings));
        });
  }
}
