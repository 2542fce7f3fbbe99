package dev.lakehop.writer.hudi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.publish.Publication;
import dev.lakehop.writer.publish.TableFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.client.timeline.versioning.v2.LSMTimelineWriter;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieAvroPayload;
import org.apache.hudi.common.model.HoodieLSMTimelineManifest;
import org.apache.hudi.common.model.HoodieLSMTimelineManifest.LSMFileEntry;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.ActiveAction;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.LSMTimeline;
import org.apache.hudi.common.table.timeline.versioning.v2.ActiveTimelineV2;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.table.HoodieSparkTable;

/**
 * Stages the move of a timeline's oldest instants to its history, in the files that Hudi would
 * write.
 */
final class Archive {
  private static final long MOST_MERGED_BYTES = 1000L << 20;
  private static final String HISTORY = Timeline.FOLDER + "/history/";

  /** A reader may be using one of the last few manifests. */
  private static final int MANIFESTS_KEPT = 3;

  private final TableFolder folder;
  private final HoodieSparkTable<HoodieAvroPayload> table;
  private final HoodieTableMetaClient client;
  private final Publication publication;

  Archive(TableFolder folder, HoodieSparkTable<HoodieAvroPayload> table, Publication publication) {
    this.folder = folder;
    this.table = table;
    this.publication = publication;
    client = table.getMetaClient();
  }

  void stage() throws IOException {
    List<HoodieInstant> commits = History.completed(client).getInstants();
    if (commits.size() <= table.getConfig().getMaxCommitsToKeep()) {
      return;
    }
    String first = firstKept(commits);
    Collection<List<HoodieInstant>> old =
        new ActiveTimelineV2(client, false)
            .getInstantsAsStream()
            .filter(instant -> instant.requestedTime().compareTo(first) < 0)
            .collect(
                Collectors.groupingBy(
                    HoodieInstant::requestedTime, TreeMap::new, Collectors.toList()))
            .values();
    List<ActiveAction> actions =
        old.stream()
            .filter(states -> states.stream().anyMatch(HoodieInstant::isCompleted))
            .map(ActiveAction::fromInstants)
            .toList();
    if (actions.isEmpty()) {
      return;
    }
    addToHistory(actions);
    // An instant that has lost only its last state would look unfinished.
    old.stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparing(HoodieInstant::isCompleted))
        .forEach(instant -> publication.remove(Timeline.path(instant)));
    String changes = folder.own(HudiTable.CHANGES);
    folder.list(changes).stream()
        .filter(log -> FSUtils.getCommitTime(log).compareTo(first) < 0)
        .forEach(log -> publication.remove(changes + "/" + log));
  }

  /**
   * Readers take all before the active timeline as committed, so it must begin before any open
   * write.
   */
  private String firstKept(List<HoodieInstant> commits) {
    HoodieTimeline active = client.getActiveTimeline();
    String limit =
        Stream.concat(
                active.getWriteTimeline().filterInflightsAndRequested().getInstantsAsStream(),
                active.getSavePointTimeline().getInstantsAsStream())
            .map(HoodieInstant::requestedTime)
            .reduce(
                commits
                    .get(commits.size() - table.getConfig().getMinCommitsToKeep())
                    .requestedTime(),
                BinaryOperator.minBy(Comparator.naturalOrder()));
    return commits.stream()
        .map(HoodieInstant::requestedTime)
        .filter(time -> time.compareTo(limit) <= 0)
        .max(Comparator.naturalOrder())
        .orElse("");
  }

  private void addToHistory(List<ActiveAction> actions) throws IOException {
    int version = Math.max(0, LSMTimeline.latestSnapshotVersion(client, client.getArchivePath()));
    Map<String, LSMFileEntry> files = new TreeMap<>();
    filesOf(version).forEach(file -> files.put(file.getFileName(), file));
    mergeOneLayer(files);
    StoragePath staging = storagePath(publication.folder());
    writerIn(staging)
        .write(
            actions,
            Option.empty(),
            Option.of(failure -> {
              throw new LakehopException(
                  "cannot archive the commits of " + folder.location(), failure);
            }));
    LSMTimeline.latestSnapshotManifest(client, staging)
        .getFileNames()
        .forEach(name -> add(name, files));

    String manifest = new HoodieLSMTimelineManifest(new ArrayList<>(files.values())).toJsonString();
    publication.addRecord(HISTORY + manifestName(version + 1), manifest.getBytes(UTF_8));
    String pointer = LSMTimeline.getVersionFilePath(staging).getName();
    publication.addRecord(HISTORY + pointer, String.valueOf(version + 1).getBytes(UTF_8));

    Set<String> kept = new HashSet<>(files.keySet());
    kept.addAll(List.of(pointer, manifestName(version + 1)));
    for (int earlier = version; earlier > Math.max(0, version + 1 - MANIFESTS_KEPT); earlier--) {
      kept.add(manifestName(earlier));
      filesOf(earlier).forEach(file -> kept.add(file.getFileName()));
    }
    folder.list(HISTORY).stream()
        .filter(name -> !kept.contains(name))
        .forEach(name -> publication.remove(HISTORY + name));
  }

  /** Joins the files of the lowest layer that has enough, unless they are large already. */
  private void mergeOneLayer(Map<String, LSMFileEntry> files) throws IOException {
    Optional<List<String>> full =
        files.keySet().stream()
            .collect(
                Collectors.groupingBy(LSMTimeline::getFileLayer, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .filter(layer ->
                layer.size() >= Math.max(2, table.getConfig().getTimelineCompactionBatchSize()))
            .filter(layer ->
                layer.stream().mapToLong(name -> folder.size(HISTORY + name)).sum()
                    <= MOST_MERGED_BYTES)
            .findFirst();
    if (full.isPresent()) {
      String merged = LSMTimelineWriter.compactedFileName(full.get());
      writerIn(client.getBasePath())
          .compactFiles(
              full.get().stream().map(name -> HISTORY + name).toList(),
              publication.folder() + "/" + merged);
      full.get().forEach(files::remove);
      add(merged, files);
    }
  }

  private void add(String name, Map<String, LSMFileEntry> files) {
    String staged = publication.folder() + "/" + name;
    files.put(name, LSMFileEntry.getInstance(name, folder.size(staged)));
    publication.addFile(staged, HISTORY + name);
  }

  private List<LSMFileEntry> filesOf(int version) {
    return version == 0
        ? List.of()
        : LSMTimeline.latestSnapshotManifest(client, version, client.getArchivePath()).getFiles();
  }

  private String manifestName(int version) {
    return LSMTimeline.getManifestFilePath(version, client.getArchivePath()).getName();
  }

  private LSMTimelineWriter writerIn(StoragePath path) {
    return LSMTimelineWriter.getInstance(table.getConfig(), table, Option.of(path));
  }

  private StoragePath storagePath(String relative) {
    return HadoopFSUtils.convertToStoragePath(folder.path(relative));
  }
}
