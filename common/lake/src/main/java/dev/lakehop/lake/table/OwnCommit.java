package dev.lakehop.lake.table;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.ledger.Json;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;

/**
 * What Lakehop's writer records in the metadata of each commit, compactions included. A table is
 * one of Lakehop's if it has such a commit; the first is made with the table, and is empty. Commits
 * never overlap, none is rolled back, and the timeline is in UTC.
 *
 * <p>A commit holds only real changes, and at most one for each key. They are all in its {@link
 * #changeFiles}, for both types of table, and those files hold nothing else.
 *
 * @param updated includes rows that moved to another partition
 * @param rows how many rows the table has after the commit
 * @param changeFiles paths below the table's, to read with {@link TableFile}; none if no row
 *     changed
 */
public record OwnCommit(
    TableColumns columns,
    long inserted,
    long updated,
    long deleted,
    long rows,
    List<String> changeFiles)
    implements Serializable {
  /** The entry of the commit's extra metadata. */
  public static final String ENTRY = "lakehop.commit";

  private static final int FORMAT = 1;

  private record Version(int format) {}

  private record Stored(int format, OwnCommit commit) {}

  /** Nothing if another program made the commit. */
  public static Optional<OwnCommit> of(HoodieCommitMetadata commit) {
    return Optional.ofNullable(commit.getMetadata(ENTRY)).map(OwnCommit::parse);
  }

  /** The newest commit of Lakehop's writer, or nothing if the table is another program's. */
  public static Optional<OwnCommit> latest(HoodieTableMetaClient table) {
    if (!isOwn(table)) {
      return Optional.empty();
    }
    return table
        .getCommitsTimeline()
        .filterCompletedInstants()
        .getReverseOrderedInstantsByCompletionTime()
        .flatMap(instant -> of(metadata(table, instant)).stream())
        .findFirst();
  }

  /** Whether Lakehop's writer created the table. This reads no commit. */
  public static boolean isOwn(HoodieTableMetaClient table) {
    return table.getTableConfig().contains(ENTRY);
  }

  /** The metadata of a completed commit of the active timeline. */
  public static HoodieCommitMetadata metadata(HoodieTableMetaClient table, HoodieInstant instant) {
    try {
      return table.getActiveTimeline().readCommitMetadata(instant);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** How many keys the commit changed. */
  public long changes() {
    return inserted + updated + deleted;
  }

  public String json() {
    return Json.write(new Stored(FORMAT, this));
  }

  private static OwnCommit parse(String json) {
    if (Json.read(json, Version.class).format() != FORMAT) {
      throw new LakehopException("a later version of Lakehop wrote the table. Upgrade this one");
    }
    return Json.read(json, Stored.class).commit();
  }
}
