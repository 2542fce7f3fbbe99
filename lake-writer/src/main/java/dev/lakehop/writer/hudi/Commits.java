package dev.lakehop.writer.hudi;

import dev.lakehop.lake.table.OwnCommit;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.topic.TopicPosition;
import dev.lakehop.writer.design.Head;
import dev.lakehop.writer.files.TaskSettings;
import dev.lakehop.writer.inventory.DataFile;
import dev.lakehop.writer.inventory.DeletesFile;
import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.GroupWrite;
import dev.lakehop.writer.inventory.Inventory;
import dev.lakehop.writer.inventory.Tally;
import dev.lakehop.writer.publish.Publication;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.common.table.timeline.HoodieTimeline;

/** Turns staged files into Hudi commits, and keeps the inventory in step with them. */
final class Commits {
  private final HudiOptions options;
  private final TaskSettings tasks;
  private final Timeline timeline;
  private final Inventory inventory;
  private final Partitions partitions;
  private final Head start;
  private final HoodieSchema schema;
  private final String schemaOfFiles;
  private TopicPosition position;

  /** For as long as the table has the head's columns. */
  Commits(
      HudiOptions options,
      TaskSettings tasks,
      Timeline timeline,
      Inventory inventory,
      Partitions partitions,
      Head head) {
    this.partitions = partitions;
    this.options = options;
    this.tasks = tasks;
    this.timeline = timeline;
    this.inventory = inventory;
    start = head;
    position = head.position();
    schema =
        HoodieSchemaConversionUtils.convertStructTypeToHoodieSchema(
            head.columns().stored(), "row", "hoodie");
    schemaOfFiles = HoodieSchemaUtils.addMetadataFields(schema).toString();
  }

  Head head() {
    return start.at(position);
  }

  String schema() {
    return schema.toString();
  }

  /** What tasks need to write the files of an instant. */
  Writing writing(Publication publication, String instant) {
    return new Writing(
        tasks.staging(publication.folder()),
        instant,
        start.columns(),
        schemaOfFiles,
        options.format());
  }

  /** A commit of a batch's changes, which lead to a position. It may have none. */
  void commit(
      Publication publication,
      String instant,
      TopicPosition end,
      List<GroupWrite.Staged> files,
      List<DeletesFile> deletes,
      List<String> changeFiles) {
    position = end;
    String action =
        start.layout().copyOnWrite()
            ? HoodieTimeline.COMMIT_ACTION
            : HoodieTimeline.DELTA_COMMIT_ACTION;
    HoodieCommitMetadata commit = describe(publication, files, deletes, changeFiles);
    commit.setOperationType(
        start.columns().keyed() ? WriteOperationType.UPSERT : WriteOperationType.INSERT);
    timeline.begin(publication, action, instant, null);
    timeline.complete(publication, action, instant, commit);
  }

  /** The end of a compaction that has been begun. */
  void compacted(Publication publication, String instant, List<GroupWrite.Staged> files) {
    HoodieCommitMetadata commit = describe(publication, files, List.of(), List.of());
    commit.setOperationType(WriteOperationType.COMPACT);
    commit.setCompacted(true);
    timeline.complete(publication, HoodieTimeline.COMMIT_ACTION, instant, commit);
  }

  private HoodieCommitMetadata describe(
      Publication publication,
      List<GroupWrite.Staged> files,
      List<DeletesFile> deletes,
      List<String> changeFiles) {
    List<GroupWrite> writes = files.stream().map(GroupWrite.Staged::write).toList();
    files.forEach(file -> publication.addFile(file.path(), file.write().file().path()));
    partitions.admit(publication, writes, start.layout().partitions().size());
    HoodieCommitMetadata commit = new HoodieCommitMetadata();
    writes.forEach(write -> commit.addWriteStat(write.group().folder(), statistics(write)));
    inventory.add(writes, deletes);
    Tally all = writes.stream().map(GroupWrite::tally).reduce(Tally.NONE, Tally::plus);
    OwnCommit own =
        new OwnCommit(
            start.columns(),
            all.added() - all.moved(),
            all.updated() + all.moved(),
            all.deleted(),
            inventory.rows(),
            changeFiles);
    options.forCommits().forEach(commit::addMetadata);
    commit.addMetadata(HoodieCommitMetadata.SCHEMA_KEY, schema());
    commit.addMetadata(OwnCommit.ENTRY, own.json());
    commit.addMetadata(
        WriterCommit.ENTRY,
        Json.write(
            new WriterCommit(WriterCommit.FORMAT, start.layout(), position, writes, deletes)));
    return commit;
  }

  private HoodieWriteStat statistics(GroupWrite write) {
    DataFile file = write.file();
    Tally tally = write.tally();
    Optional<DataFile> base = inventory.group(write.group().fileId()).map(FileGroup::base);
    HoodieWriteStat stat = file.base() ? new HoodieWriteStat() : new HoodieDeltaWriteStat();
    if (stat instanceof HoodieDeltaWriteStat delta) {
      delta.setLogVersion(1);
      delta.setBaseFile(base.orElseThrow().name());
      delta.setLogFiles(List.of(file.name()));
    }
    stat.setFileId(write.group().fileId());
    stat.setPartitionPath(write.group().folder());
    stat.setPath(file.path());
    stat.setPrevCommit(base.map(DataFile::instant).orElse(HoodieWriteStat.NULL_COMMIT));
    stat.setNumWrites(file.base() ? file.entries() : tally.added() + tally.updated());
    stat.setNumInserts(tally.added());
    stat.setNumUpdateWrites(tally.updated());
    stat.setNumDeletes(tally.deleted() + tally.moved());
    stat.setTotalWriteBytes(file.bytes());
    stat.setFileSizeInBytes(file.bytes());
    return stat;
  }
}
