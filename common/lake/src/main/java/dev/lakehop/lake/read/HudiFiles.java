package dev.lakehop.lake.read;

import dev.lakehop.lake.timeline.DataFile;
import dev.lakehop.lake.timeline.Slice;
import dev.lakehop.lake.timeline.Version;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.spark.Seqs;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hudi.SparkAdapterSupport$;
import org.apache.hudi.SparkFileFormatInternalRowReaderContext;
import org.apache.hudi.client.utils.SparkInternalSchemaConverter;
import org.apache.hudi.common.config.HoodieMemoryConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieFileFormat;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.table.ParquetTableSchemaResolver;
import org.apache.hudi.common.table.log.InstantRange;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.io.storage.HoodieSparkParquetReader;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.apache.parquet.schema.HoodieSchemaRepair;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.SparkColumnarFileReader;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.hudi.SparkAdapter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.collection.immutable.Map$;
import scala.jdk.javaapi.CollectionConverters;

/** Reads slices with Hudi's own readers, so that rows merge just as they do in a query. */
final class HudiFiles implements Serializable {
  private static final long MERGE_SHARE_OF_HEAP = 4;

  private final String table;
  private final HudiSchema schema;
  private final Broadcast<SerializableConfiguration> hadoop;
  private final SparkColumnarFileReader byRow;
  private final SparkColumnarFileReader byColumn;

  HudiFiles(SparkSession spark, HoodieTableMetaClient client, HudiSchema schema) {
    this.schema = schema;
    table = client.getBasePath().toString();
    Configuration settings = HudiTable.taskSettings(client);
    settings.set(SparkInternalSchemaConverter.HOODIE_TABLE_PATH, table);
    settings.set(SparkInternalSchemaConverter.HOODIE_VALID_COMMITS_LIST, schema.commits());
    settings.setBoolean(
        HoodieSparkParquetReader.ENABLE_LOGICAL_TIMESTAMP_REPAIR,
        HoodieSchemaRepair.hasTimestampMillisField(schema.parsed()));
    byRow = baseFiles(spark, client.getTableConfig(), settings, false);
    byColumn = baseFiles(spark, client.getTableConfig(), settings, true);
    hadoop = HudiTable.broadcast(spark, settings);
  }

  private SparkColumnarFileReader baseFiles(
      SparkSession spark, HoodieTableConfig config, Configuration settings, boolean vectorized) {
    SQLConf sql = spark.sessionState().conf();
    // Hudi writes dates through Avro, in the calendar that Spark itself now uses.
    scala.collection.immutable.Map<String, String> options =
        Map$.MODULE$.from(
            CollectionConverters.asScala(
                Map.of(
                    FileFormat.OPTION_RETURNING_BATCH(), "false",
                    ParquetOptions.DATETIME_REBASE_MODE(), "CORRECTED",
                    ParquetOptions.INT96_REBASE_MODE(), "CORRECTED")));
    return config.getBaseFileFormat() == HoodieFileFormat.ORC
        ? adapter().createOrcFileReader(false, sql, options, settings, schema.columns())
        : adapter().createParquetFileReader(vectorized, sql, options, settings);
  }

  HudiSchema schema() {
    return schema;
  }

  private static SparkAdapter adapter() {
    return SparkAdapterSupport$.MODULE$.sparkAdapter();
  }

  Pass<InternalRow> rows(Slice slice, StructType columns) {
    if (slice.files().isEmpty()) {
      return () -> null;
    }
    StorageConfiguration<Configuration> storage =
        new HadoopStorageConfiguration(hadoop.value().value());
    if (!slice.hasLogs()) {
      return base(slice.files().get(0), columns, storage);
    }
    ClosableIterator<InternalRow> rows = merged(slice, columns, storage);
    return Pass.of(rows, rows::close);
  }

  private Pass<InternalRow> base(
      DataFile file, StructType columns, StorageConfiguration<Configuration> storage) {
    boolean flat =
        Stream.of(columns.fields()).noneMatch(field -> Kind.of(field.dataType()).isNested());
    scala.collection.Iterator<InternalRow> rows =
        (flat ? byColumn : byRow)
            .read(
                adapter()
                    .getSparkPartitionedFileUtils()
                    .createPartitionedFile(InternalRow.empty(), path(file), 0, file.bytes()),
                columns,
                new StructType(),
                schema.internal(),
                Seqs.of(List.of()),
                storage,
                Option.of(
                    ParquetTableSchemaResolver.convertAvroSchemaToParquet(
                        schema.parsed(), storage.unwrap())));
    return Pass.of(
        CollectionConverters.asJava(rows),
        () -> IOUtils.closeStream(rows instanceof Closeable open ? open : null));
  }

  private ClosableIterator<InternalRow> merged(
      Slice slice, StructType columns, StorageConfiguration<Configuration> storage) {
    QuietSizing.start();
    HoodieTableMetaClient client =
        HoodieTableMetaClient.builder().setConf(storage).setBasePath(table).build();
    HoodieSchema all = schema.parsed();
    forgetMissingOrdering(client.getTableConfig(), all);
    TypedProperties properties = TypedProperties.copy(client.getTableConfig().getProps());
    Runtime jvm = Runtime.getRuntime();
    properties.put(
        HoodieMemoryConfig.MAX_MEMORY_FOR_MERGE.key(),
        String.valueOf(jvm.maxMemory() / MERGE_SHARE_OF_HEAP / jvm.availableProcessors()));
    Optional<DataFile> base = slice.files().stream().filter(file -> !file.isLog()).findFirst();
    try {
      return HoodieFileGroupReader.<InternalRow>builder()
          .withReaderContext(context(slice.version(), client.getTableConfig(), storage))
          .withHoodieTableMetaClient(client)
          .withLatestCommitTime(slice.version().newest())
          .withAllowInflightInstants(true)
          .withPartitionPath(slice.group().partition())
          .withBaseFileOption(
              Option.fromJavaOptional(base.map(file -> new HoodieBaseFile(path(file).toString()))))
          .withLength(base.map(DataFile::bytes).orElse(0L))
          .withLogFiles(
              slice.files().stream()
                  .filter(DataFile::isLog)
                  .map(log -> new HoodieLogFile(path(log), log.bytes())))
          .withDataSchema(all)
          .withRequestedSchema(
              HoodieSchemaUtils.generateProjectionSchema(all, List.of(columns.fieldNames())))
          .withInternalSchemaOpt(schema.internal())
          .withProps(properties)
          .build()
          .getClosableIterator();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writers of Hudi 0.x record their default, "ts", even for a table that has no such column. */
  private static void forgetMissingOrdering(HoodieTableConfig config, HoodieSchema columns) {
    if (config.getOrderingFields().stream()
        .anyMatch(field -> HoodieSchemaUtils.findNestedField(columns, field).isEmpty())) {
      config.getProps().remove(HoodieTableConfig.ORDERING_FIELDS.key());
      HoodieTableConfig.ORDERING_FIELDS.getAlternatives().forEach(config.getProps()::remove);
    }
  }

  /**
   * In Hudi 0.x a log holds the blocks of many commits, and those of the version must be picked.
   */
  private SparkFileFormatInternalRowReaderContext context(
      Version version, HoodieTableConfig config, StorageConfiguration<Configuration> storage) {
    Option<InstantRange> blocks =
        config.getTableVersion().greaterThanOrEquals(HoodieTableVersion.EIGHT)
            ? Option.empty()
            : Option.of(
                new InstantRange(null, null) {
                  @Override
                  public boolean isInRange(String instant) {
                    return version.holds(instant);
                  }

                  @Override
                  public RangeType getRangeType() {
                    return RangeType.EXACT_MATCH;
                  }
                });
    return new SparkFileFormatInternalRowReaderContext(
        byRow, Seqs.of(List.of()), Seqs.of(List.of()), storage, config) {
      @Override
      public Option<InstantRange> getInstantRange() {
        return blocks;
      }

      @Override
      public ClosableIterator<InternalRow> applyInstantRangeFilter(
          ClosableIterator<InternalRow> baseRows) {
        return baseRows;
      }
    };
  }

  private StoragePath path(DataFile file) {
    return new StoragePath(table + "/" + file.path());
  }
}
