package dev.lakehop.writer.hudi;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.ledger.KeptOpen;
import dev.lakehop.streaming.ledger.Lease;
import dev.lakehop.writer.change.Arrivals;
import dev.lakehop.writer.change.Ints;
import dev.lakehop.writer.change.Shard;
import dev.lakehop.writer.files.Fanout;
import dev.lakehop.writer.files.ParquetSchema;
import dev.lakehop.writer.files.Staging;
import dev.lakehop.writer.index.Deletes;
import dev.lakehop.writer.index.GroupChange;
import dev.lakehop.writer.index.Judge;
import dev.lakehop.writer.index.KeyIndex;
import dev.lakehop.writer.index.Placement;
import dev.lakehop.writer.index.ShardState;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.inventory.GroupWrite;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One task of a commit: it judges a shard's changes and stages their files.
 *
 * @param deletesFolder where remembered deletes are kept, below the table's folder
 */
record ShardTask(Lease lease, Writing writing, String orderBy, String deletesFolder)
    implements Serializable {
  private static final KeptOpen<KeyIndex> INDEXES = KeptOpen.create();

  /**
   * What a shard has staged.
   *
   * @param executor where it ran, and where its index now is
   */
  record Result(
      Shard shard,
      String executor,
      List<GroupWrite.Staged> files,
      @Nullable DeletesFile deletes,
      String stagedDeletes)
      implements Serializable {}

  /** Nothing if the batch has no change for the shard. */
  Optional<Result> run(ShardState state, Arrivals arrivals) throws IOException {
    if (!arrivals.nextHeading()) {
      return Optional.empty();
    }
    boolean keyed = writing.columns().keyed();
    Placement placement =
        new Placement(state, writing.instant(), keyed, writing.format().fileBytes());
    return Optional.of(
        keyed ? upsert(state, arrivals, placement) : append(state.shard(), arrivals, placement));
  }

  private Result upsert(ShardState state, Arrivals arrivals, Placement placement)
      throws IOException {
    Shard shard = state.shard();
    Staging staging = writing.staging();
    try (KeptOpen.Loan<KeyIndex> loan = INDEXES.borrow(lease, "shard-" + shard.number())) {
      KeyIndex index = loan.get(KeyIndex::new);
      index.catchUp(state, staging, writing.columns(), orderBy);
      Judge judge = new Judge(index, placement);
      List<GroupWrite.Staged> files = write(shard, arrivals, judge.judge(arrivals), placement);
      String staged = staging.newFile();
      String path = "%s/%s-%d".formatted(deletesFolder, writing.instant(), shard.number());
      DeletesFile deletes =
          judge.remembered().size() == 0
              ? null
              : Deletes.write(staging, staged, path, state, index, judge.remembered());
      index.advance(shard, writing.instant());
      loan.keep();
      return new Result(shard, executor(), files, deletes, staged);
    }
  }

  private Result append(Shard shard, Arrivals arrivals, Placement placement) throws IOException {
    List<GroupWrite.Staged> files =
        write(shard, arrivals, placement.appendAll(arrivals), placement);
    return new Result(shard, executor(), files, null, "");
  }

  private List<GroupWrite.Staged> write(
      Shard shard, Arrivals arrivals, Ints targets, Placement placement) throws IOException {
    ParquetSchema schema = writing.schema();
    Supplier<UTF8String> keys = newKeys(shard.number());
    List<GroupWriter> groups =
        placement.changes().stream()
            .map(change -> new GroupWriter(writing, schema, shard, change, keys))
            .toList();
    Fanout.write(arrivals, writing.columns().stored().size(), targets, groups);
    return groups.stream().map(GroupWriter::written).toList();
  }

  /** Appends all that one task has read to a new file group, with no shuffle. */
  Optional<Result> appendAll(int task, Iterator<InternalRow> changes) throws IOException {
    if (!changes.hasNext()) {
      return Optional.empty();
    }
    GroupChange change = Placement.fresh(writing.instant(), task);
    GroupWriter file = new GroupWriter(writing, writing.schema(), Shard.ALL, change, newKeys(task));
    change.add(Fanout.writeAll(changes, writing.columns().stored().size(), file));
    return Optional.of(new Result(Shard.ALL, executor(), List.of(file.written()), null, ""));
  }

  /** Record keys for rows that have none, each valid until the next. */
  private Supplier<UTF8String> newKeys(int task) {
    Bytes key = new Bytes(48).add(writing.instant() + "_" + task + "_");
    int prefix = key.size();
    long[] next = {0};
    return () -> {
      key.truncate(prefix);
      return key.addNumber(next[0]++).view();
    };
  }

  /** As Spark spells a preferred location. */
  private static String executor() {
    BlockManagerId here = SparkEnv.get().blockManager().blockManagerId();
    return "executor_" + here.host() + "_" + here.executorId();
  }
}
