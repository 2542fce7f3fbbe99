package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.publish.Formats;
import dev.lakehop.writer.publish.TableFolder;
import dev.lakehop.writer.publish.Versions;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;

/**
 * A Hudi table as its commits tell it: the last saved inventory, and the commits since.
 *
 * @param rows as the last commit counts them
 * @param stranger a commit that another program made
 */
public record History(
    HoodieTableMetaClient table,
    Head head,
    Inventory inventory,
    long rows,
    Optional<HoodieInstant> stranger) {
  static final String PROPERTIES = ".hoodie/hoodie.properties";

  /**
   * An inventory, saved so that the commits that it sums up can be archived.
   *
   * @param through the completion time of the last of them
   */
  record Saved(int format, String through, List<FileGroup> groups, List<DeletesFile> deletes) {}

  static Versions<Saved> saved(TableFolder folder) {
    return new Versions<>(folder, "inventory", Saved.class);
  }

  static HoodieTableMetaClient client(TableFolder folder) {
    return HoodieTableMetaClient.builder()
        .setConf(HadoopFSUtils.getStorageConfWithCopy(folder.hadoop()))
        .setBasePath(folder.location().qualified())
        .build();
  }

  /** What the writer's last commit says; nothing if there is no table. */
  public static Optional<Head> head(TableFolder folder) {
    return folder.exists(PROPERTIES) ? head(client(folder)) : Optional.empty();
  }

  private static Optional<Head> head(HoodieTableMetaClient table) {
    return completed(table)
        .getReverseOrderedInstantsByCompletionTime()
        .flatMap(instant -> metadata(table, instant).stream())
        .findFirst()
        .map(commit -> {
          WriterCommit own = WriterCommit.of(commit).orElseThrow();
          TableColumns columns = OwnCommit.of(commit).orElseThrow().columns();
          return new Head(columns, own.layout(), own.position());
        });
  }

  /** Nothing if there is no table. A writer may be running. */
  static Optional<History> of(TableFolder folder) {
    if (!folder.exists(PROPERTIES)) {
      return Optional.empty();
    }
    while (true) {
      Saved start = start(folder);
      HoodieTableMetaClient table = client(folder);
      List<HoodieInstant> since =
          completed(table)
              .getInstantsOrderedByCompletionTime()
              .filter(instant -> instant.getCompletionTime().compareTo(start.through()) > 0)
              .toList();
      if (start(folder).through().equals(start.through())) {
        return Optional.of(replay(folder, table, start, since));
      }
    }
  }

  private static Saved start(TableFolder folder) {
    Saved saved =
        saved(folder)
            .latest()
            .orElseThrow(() ->
                new LakehopException(
                    "the writer's records in %s are gone. Restore them, or write to a new path"
                        .formatted(folder.path(folder.own("")))));
    Formats.require(saved.format(), WriterCommit.FORMAT);
    return saved;
  }

  private static History replay(
      TableFolder folder, HoodieTableMetaClient table, Saved start, List<HoodieInstant> since) {
    Inventory inventory = new Inventory(start.groups(), start.deletes());
    Optional<HoodieInstant> stranger = Optional.empty();
    for (HoodieInstant instant : since) {
      Optional<WriterCommit> own = metadata(table, instant).flatMap(WriterCommit::of);
      own.ifPresent(commit -> inventory.add(commit.writes(), commit.deletes()));
      stranger = own.isEmpty() ? Optional.of(instant) : stranger;
    }
    boolean reachesSaved =
        start.through().isEmpty()
            || completed(table)
                .getInstantsAsStream()
                .anyMatch(instant -> instant.getCompletionTime().equals(start.through()));
    Head head =
        head(table)
            .filter(found -> reachesSaved)
            .orElseThrow(() ->
                new LakehopException(
                    "commits are gone from the timeline of %s. Restore the whole table"
                        .formatted(folder.location())));
    return new History(
        table, head, inventory, OwnCommit.latest(table).orElseThrow().rows(), stranger);
  }

  static HoodieTimeline completed(HoodieTableMetaClient table) {
    return table.getCommitsTimeline().filterCompletedInstants();
  }

  /** Nothing if the commit is another program's. */
  private static Optional<HoodieCommitMetadata> metadata(
      HoodieTableMetaClient table, HoodieInstant instant) {
    return Optional.of(instant)
        .filter(commit -> !commit.getAction().equals(HoodieTimeline.REPLACE_COMMIT_ACTION))
        .map(commit -> OwnCommit.metadata(table, commit))
        .filter(commit -> commit.getMetadata(WriterCommit.ENTRY) != null);
  }
}
