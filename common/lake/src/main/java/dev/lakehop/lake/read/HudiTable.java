package dev.lakehop.lake.read;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.lake.timeline.Commit;
import dev.lakehop.lake.timeline.HistoryGone;
import dev.lakehop.lake.timeline.Timeline;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.io.storage.HoodieSparkIOFactory;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A Hudi table, Lakehop's or another program's, open for reading. Nothing here writes to it. */
public final class HudiTable {
  private final Location location;
  private final Timeline timeline;
  private Optional<HudiSchema> foreignSchema = Optional.empty();
  private @Nullable HudiFiles foreignFiles;
  private @Nullable Broadcast<SerializableConfiguration> hadoop;

  private HudiTable(Location location, HoodieTableMetaClient client) {
    this.location = location;
    if (client.getTableConfig().getBootstrapBasePath().isPresent()) {
      throw new LakehopException(
          "the table at %s was bootstrapped from files outside it, which Lakehop cannot read"
              .formatted(location));
    }
    timeline = new Timeline(client);
  }

  /** Nothing if there is no table yet. */
  public static Optional<HudiTable> find(Location location, Configuration hadoop) {
    Path meta = new Path(location.qualified(), HoodieTableMetaClient.METAFOLDER_NAME);
    try {
      var files = meta.getFileSystem(hadoop);
      // Hudi keeps a copy while it replaces the file.
      if (!files.exists(new Path(meta, HoodieTableConfig.HOODIE_PROPERTIES_FILE))
          && !files.exists(new Path(meta, HoodieTableConfig.HOODIE_PROPERTIES_FILE_BACKUP))) {
        return Optional.empty();
      }
    } catch (IOException e) {
      throw new LakehopException("cannot read %s: %s".formatted(location, e.getMessage()), e);
    }
    try {
      return Optional.of(
          new HudiTable(
              location,
              HoodieTableMetaClient.builder()
                  .setConf(new HadoopStorageConfiguration(hadoop, true))
                  .setBasePath(location.qualified())
                  .build()));
    } catch (RuntimeException e) {
      // It is being made, or being deleted.
      if (HistoryGone.explains(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  public static HudiTable open(Location location, Configuration hadoop) {
    return find(location, hadoop)
        .orElseThrow(() ->
            new UsageException(
                "there is no Hudi table at %s. Give the folder that holds \".hoodie\""
                    .formatted(location)));
  }

  public Location location() {
    return location;
  }

  public Timeline timeline() {
    return timeline;
  }

  /** Whether Lakehop's writer keeps it. */
  public boolean isOwn() {
    return OwnCommit.isOwn(timeline.client());
  }

  /** Takes in the commits that have completed since, and tells whether anything has changed. */
  public boolean refresh() {
    boolean changed = timeline.refresh();
    if (changed) {
      foreignSchema = Optional.empty();
    }
    return changed;
  }

  /** The columns as of the last commit, or nothing if it has none yet. */
  public Optional<Layout> layout() {
    HoodieTableConfig config = timeline.client().getTableConfig();
    return isOwn()
        ? ownColumns().map(columns -> Layout.own(columns, config))
        : foreignSchema().map(schema -> Layout.foreign(schema.columns(), config));
  }

  /**
   * A reader of some columns of the {@link #layout}.
   *
   * @param key among the columns; Lakehop's own tables know theirs
   */
  public RowReader reader(SparkSession spark, StructType columns, List<String> key) {
    HoodieTableMetaClient client = timeline.client();
    if (isOwn()) {
      if (hadoop == null) {
        hadoop = broadcast(spark, taskSettings(client));
      }
      return new OwnReader(location.qualified(), hadoop, ownColumns().orElseThrow(), columns);
    }
    HudiSchema schema = foreignSchema().orElseThrow();
    if (foreignFiles == null || !foreignFiles.schema().equals(schema)) {
      foreignFiles = new HudiFiles(spark, client, schema);
    }
    return new HudiReader(
        foreignFiles,
        columns,
        key,
        layout().orElseThrow().partitioning(),
        client.getTableConfig().shouldDropPartitionColumns());
  }

  private Optional<TableColumns> ownColumns() {
    return timeline
        .last()
        .flatMap(Commit::own)
        .or(() -> OwnCommit.latest(timeline.client()))
        .map(OwnCommit::columns);
  }

  private Optional<HudiSchema> foreignSchema() {
    if (foreignSchema.isEmpty()) {
      foreignSchema = HudiSchema.of(timeline.client());
    }
    return foreignSchema;
  }

  static Configuration taskSettings(HoodieTableMetaClient client) {
    Configuration settings = client.getStorageConf().getInline().unwrapAs(Configuration.class);
    settings.set(
        HoodieStorageConfig.HOODIE_IO_FACTORY_CLASS.key(), HoodieSparkIOFactory.class.getName());
    return settings;
  }

  static Broadcast<SerializableConfiguration> broadcast(
      SparkSession spark, Configuration settings) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .broadcast(new SerializableConfiguration(settings));
  }
}
