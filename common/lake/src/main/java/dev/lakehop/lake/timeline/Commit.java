package dev.lakehop.lake.timeline;

import dev.lakehop.lake.table.OwnCommit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;

/**
 * A completed commit.
 *
 * @param instant when it began, which is the {@code _hoodie_commit_time} of its rows
 * @param replaced the file groups that it removes as a whole
 * @param own present if Lakehop's writer made it
 */
public record Commit(
    String instant,
    String completed,
    WriteOperationType operation,
    List<Written> written,
    List<FileGroup> replaced,
    Optional<OwnCommit> own) {

  /**
   * A file that the commit wrote.
   *
   * @param follows the instant of the slice that it rewrites or adds to, or empty
   */
  public record Written(DataFile file, String follows, long inserted, long updated, long deleted) {
    public long changes() {
      return inserted + updated + deleted;
    }
  }

  static Commit of(String instant, String completed, HoodieCommitMetadata metadata) {
    List<FileGroup> replaced = new ArrayList<>();
    if (metadata instanceof HoodieReplaceCommitMetadata replacing) {
      replacing
          .getPartitionToReplaceFileIds()
          .forEach(
              (partition, ids) -> ids.forEach(id -> replaced.add(new FileGroup(partition, id))));
    }
    WriteOperationType operation =
        Boolean.TRUE.equals(metadata.getCompacted())
                && metadata.getOperationType() != WriteOperationType.LOG_COMPACT
            ? WriteOperationType.COMPACT
            : Objects.requireNonNullElse(metadata.getOperationType(), WriteOperationType.UNKNOWN);
    return new Commit(
        instant,
        completed,
        operation,
        metadata.getWriteStats().stream().filter(s -> s.getPath() != null).map(Commit::of).toList(),
        replaced,
        OwnCommit.of(metadata));
  }

  private static Written of(HoodieWriteStat stat) {
    String follows = stat.getPrevCommit();
    return new Written(
        new DataFile(
            stat.getPath(), stat.getFileSizeInBytes(), stat.getNumWrites() + stat.getNumDeletes()),
        follows == null || follows.equals(HoodieWriteStat.NULL_COMMIT) ? "" : follows,
        stat.getNumInserts(),
        stat.getNumUpdateWrites(),
        stat.getNumDeletes());
  }

  /** False for compaction, clustering and commits that wrote nothing. */
  public boolean changesData() {
    if (own.isPresent()) {
      return !own.get().changeFiles().isEmpty();
    }
    return switch (operation) {
      case COMPACT, LOG_COMPACT, CLUSTER, BUCKET_RESCALE -> false;
      default -> !written.isEmpty() || !replaced.isEmpty();
    };
  }

  public long inserted() {
    return own.map(OwnCommit::inserted).orElseGet(() -> sum(Written::inserted));
  }

  /** As the writer counted them: another program counts updates that lost, too. */
  public long updated() {
    return own.map(OwnCommit::updated).orElseGet(() -> sum(Written::updated));
  }

  /** Without the rows of {@link #replaced} groups, which Hudi does not count. */
  public long deleted() {
    return own.map(OwnCommit::deleted).orElseGet(() -> sum(Written::deleted));
  }

  public long changes() {
    return changesData() ? inserted() + updated() + deleted() : 0;
  }

  private long sum(ToLongFunction<Written> count) {
    return written.stream().mapToLong(count).sum();
  }

  /** The file groups that it writes or replaces. */
  public Stream<FileGroup> groups() {
    return Stream.concat(written.stream().map(w -> w.file().group()), replaced.stream()).distinct();
  }

  public static List<String> instants(List<Commit> commits) {
    return commits.stream().map(Commit::instant).toList();
  }
}
