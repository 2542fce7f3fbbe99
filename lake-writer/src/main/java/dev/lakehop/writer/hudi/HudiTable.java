package dev.lakehop.writer.hudi;

import static java.util.Objects.requireNonNull;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.stage.Batch;
import dev.lakehop.streaming.stage.StageContext;
import dev.lakehop.streaming.topic.TopicRange;
import dev.lakehop.writer.design.Evolution;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.design.Layout;
import dev.lakehop.writer.files.Fanout;
import dev.lakehop.writer.files.TaskSettings;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.GroupId;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.inventory.Tally;
import dev.lakehop.writer.publish.LakeTable;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.Publisher;
import dev.lakehop.writer.publish.TableFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A Hudi table, written without Hudi's write client: tasks stage the files that Hudi would. */
public final class HudiTable implements LakeTable {
  static final String CHANGES = "changes";

  private static final Duration LOOK_FOR_OTHERS_EVERY = Duration.ofSeconds(1);

  private final TableFolder folder;
  private final Publisher publisher;
  private final HudiOptions options;
  private final TaskSettings tasks;
  private final Timeline timeline;
  private final Inventory inventory;
  private final Partitions partitions;
  private final Shards shards;
  private final Upkeep upkeep;
  private @Nullable Commits commits;
  private long lookedForOthers = System.nanoTime();

  /** What Hudi's readers go by. They take no schema from the compaction that widens a table. */
  private String shownSchema;

  public HudiTable(Write stage, StageContext context, TableFolder folder, Publisher publisher) {
    this.folder = folder;
    this.publisher = publisher;
    options = HudiOptions.of(stage);
    tasks = new TaskSettings(context, folder.location());
    timeline = new Timeline(folder);
    Optional<History> history = History.of(folder);
    history.ifPresent(timeline::resume);
    inventory = history.map(History::inventory).orElse(new Inventory(List.of(), List.of()));
    partitions = new Partitions(folder, inventory);
    partitions.firstGone().ifPresent(context::say);
    shards = new Shards(inventory);
    Compactions compactions = new Compactions(tasks, timeline, inventory, publisher);
    history.ifPresent(found -> compactions.resume(found.table()));
    upkeep =
        new Upkeep(
            context,
            compactions,
            new CompactionRule(inventory, options.compacting()),
            new Cleaning(context, folder, options, timeline, inventory, publisher));
    commits = history.map(found -> commitsFor(found.head())).orElse(null);
    shownSchema =
        history
            .map(found -> found.table().getActiveTimeline().getLastCommitMetadataWithValidSchema())
            .flatMap(last -> Optional.ofNullable(last.orElse(null)))
            .map(last -> last.getRight().getMetadata(HoodieCommitMetadata.SCHEMA_KEY))
            .orElse("");
  }

  private Commits commitsFor(Head head) {
    return new Commits(options, tasks, timeline, inventory, partitions, head);
  }

  @Override
  public Optional<Head> head() {
    return Optional.ofNullable(commits).map(Commits::head);
  }

  @Override
  public void declare(Head head) {
    Commits earlier = commits;
    if (earlier != null && earlier.head().equals(head) && earlier.schema().equals(shownSchema)) {
      return;
    }
    // A compaction that ended later would bring the earlier columns and position back.
    upkeep.finishRunning();
    Commits next = commitsFor(head);
    commits = next;
    TableColumns columns = earlier == null ? head.columns() : earlier.head().columns();
    // Hudi's readers cannot widen every type, so no present file may keep the narrower one.
    boolean widens = Evolution.widens(columns.stored(), head.columns().stored());
    if (widens && !head.layout().copyOnWrite()) {
      upkeep.rewriteAll(requireNonNull(earlier), next);
    }
    Publication publication = publisher.begin();
    String instant = timeline.clock().next();
    List<GroupWrite.Staged> files =
        widens && head.layout().copyOnWrite()
            ? rewrite(next.writing(publication, instant), columns, inventory.groups())
            : List.of();
    next.commit(publication, instant, head.position(), files, List.of(), List.of());
    if (earlier == null) {
      History.saved(folder)
          .replace(publication, new History.Saved(WriterCommit.FORMAT, "", List.of(), List.of()));
      Creation.stage(folder, publication, options, head, next.schema());
    }
    publisher.publish(publication);
    shownSchema = next.schema();
  }

  @Override
  public long stage(
      Publication publication, Batch batch, TopicRange range, JavaRDD<InternalRow> changes) {
    if (System.nanoTime() - lookedForOthers > LOOK_FOR_OTHERS_EVERY.toNanos()) {
      timeline.requireOnlyOwn();
      lookedForOthers = System.nanoTime();
    }
    Commits open = requireNonNull(commits);
    Layout layout = open.head().layout();
    Writing writing = open.writing(publication, timeline.clock().next());
    ShardTask task = new ShardTask(batch.lease(), writing, layout.orderBy(), folder.own("deletes"));
    List<GroupWrite.Staged> files = new ArrayList<>();
    List<DeletesFile> deletes = new ArrayList<>();
    List<ShardTask.Result> results =
        Fanout.isNeedless(open.head(), range, batch.tasks())
            ? changes
                .mapPartitionsWithIndex(
                    (index, all) -> task.appendAll(index, all).stream().iterator(), false)
                .collect()
            : shards.write(tasks.spark(), task, batch.tasks(), range.size(), changes);
    for (ShardTask.Result shard : results) {
      files.addAll(shard.files());
      if (shard.deletes() != null) {
        deletes.add(shard.deletes());
        publication.addFile(shard.stagedDeletes(), shard.deletes().path());
        shard.deletes().replaces().forEach(publication::remove);
      }
    }
    List<String> changeFiles = new ArrayList<>();
    for (GroupWrite.Staged file : files) {
      DataFile data = file.write().file();
      boolean aside = layout.copyOnWrite() && !data.base();
      changeFiles.add(aside ? folder.own(CHANGES + "/" + data.name()) : data.path());
      if (aside) {
        publication.addFile(file.path(), changeFiles.getLast());
      }
    }
    open.commit(
        publication,
        writing.instant(),
        range.end(),
        layout.copyOnWrite() ? folded(writing, files) : files,
        deletes,
        changeFiles);
    return files.stream()
        .map(file -> file.write().tally())
        .mapToLong(tally -> tally.added() + tally.updated() + tally.deleted())
        .sum();
  }

  /** Copy-on-write: each staged log is merged with its group's base file at once. */
  private List<GroupWrite.Staged> folded(Writing writing, List<GroupWrite.Staged> files) {
    List<GroupWrite.Staged> bases = new ArrayList<>();
    Map<GroupId, FileGroup> changed = new LinkedHashMap<>();
    Map<GroupId, Tally> tallies = new HashMap<>();
    for (GroupWrite.Staged file : files) {
      GroupWrite write = file.write();
      if (write.file().base()) {
        bases.add(file);
      } else {
        GroupId id = write.group();
        FileGroup group = changed.getOrDefault(id, inventory.group(id.fileId()).orElseThrow());
        changed.put(
            id, group.with(new GroupWrite(id, write.file().at(file.path()), write.tally())));
        tallies.merge(id, write.tally(), Tally::plus);
      }
    }
    for (GroupWrite.Staged base :
        rewrite(writing, writing.columns(), List.copyOf(changed.values()))) {
      GroupId id = base.write().group();
      GroupWrite write = new GroupWrite(id, base.write().file(), requireNonNull(tallies.get(id)));
      bases.add(new GroupWrite.Staged(write, base.path()));
    }
    return bases;
  }

  private List<GroupWrite.Staged> rewrite(
      Writing writing, TableColumns earlier, List<FileGroup> groups) {
    return Merge.rewrite(
        tasks.spark(), writing, earlier, groups, tasks.spark().defaultParallelism());
  }

  @Override
  public void keepUp(boolean backlog) {
    upkeep.keepUp(requireNonNull(commits), backlog);
  }

  @Override
  public void settle() {
    upkeep.settle(requireNonNull(commits));
  }

  @Override
  public void close() {
    upkeep.close();
  }
}
