package dev.lakehop.writer.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.files.Io;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.TableFolder;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.keygen.constant.KeyGeneratorType;
import org.jspecify.annotations.Nullable;

/** Makes a new table's {@code hoodie.properties}, by whose presence readers know that it exists. */
final class Creation {
  private Creation() {}

  static void stage(
      TableFolder folder, Publication publication, HudiOptions options, Head head, String schema) {
    TableColumns columns = head.columns();
    List<String> partitions = head.layout().partitionColumns();
    HoodieTableMetaClient.TableBuilder table =
        HoodieTableMetaClient.newTableBuilder()
            .setTableType(
                head.layout().copyOnWrite()
                    ? HoodieTableType.COPY_ON_WRITE
                    : HoodieTableType.MERGE_ON_READ)
            .setTableName(options.tableName())
            .setDatabaseName(options.database().orElse(null))
            .setTableCreateSchema(schema)
            .setRecordKeyFields(stored(columns, columns.key().stream()))
            .setPartitionFields(stored(columns, partitions.stream()))
            // The index has judged every row already, so the later commit is simply right.
            .setRecordMergeMode(RecordMergeMode.COMMIT_TIME_ORDERING)
            // That mode ignores ordering fields, but readers take them from the files and not from
            // the folder's name, where an empty string looks like null.
            .setOrderingFields(
                stored(
                    columns,
                    partitions.stream()
                        .filter(name ->
                            Kind.of(columns.declared().apply(name).dataType()) == Kind.STRING)))
            .setKeyGeneratorType(
                (partitions.isEmpty() ? KeyGeneratorType.NON_PARTITION : KeyGeneratorType.COMPLEX)
                    .name())
            .setHiveStylePartitioningEnable(true)
            .setUrlEncodePartitioning(true)
            .setPopulateMetaFields(true)
            .setBaseFileFormat("PARQUET")
            .setCommitTimezone(HoodieTimelineTimeZone.UTC);
    Properties properties = table.build();
    properties.setProperty(OwnCommit.ENTRY, "true");
    var storage =
        new org.apache.hudi.storage.hadoop.HoodieHadoopStorage(folder.path(""), folder.hadoop());
    Io.run(() -> {
      HoodieTableMetaClient.createTableLayoutOnStorage(
          storage.getConf(),
          HadoopFSUtils.convertToStoragePath(folder.path("")),
          properties,
          null,
          false);
      HoodieTableConfig.create(
          storage,
          HadoopFSUtils.convertToStoragePath(folder.path(publication.folder())),
          properties);
    });
    String staged = publication.folder() + "/" + HoodieTableConfig.HOODIE_PROPERTIES_FILE;
    publication.addRecord(History.PROPERTIES, folder.read(staged).getBytes(UTF_8));
  }

  private static @Nullable String stored(TableColumns columns, Stream<String> declared) {
    String names = declared.map(columns::storedName).collect(joining(","));
    return names.isEmpty() ? null : names;
  }
}
