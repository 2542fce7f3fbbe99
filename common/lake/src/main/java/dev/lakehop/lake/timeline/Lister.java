package dev.lakehop.lake.timeline;

import dev.lakehop.lake.table.OwnCommit;
import java.io.File;
import java.net.URI;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.timeline.TimelineLayout;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;
import org.jspecify.annotations.Nullable;

/**
 * Lists a table's active timeline. On a local disk Hudi asks for the status of every file, which
 * takes longer than exporting a small commit. In Lakehop's own tables the names tell all.
 */
final class Lister {
  private Map<String, Optional<HoodieInstant>> known = Map.of();
  private String[] names = {};
  private @Nullable HoodieTimeline last;

  HoodieTimeline list(HoodieTableMetaClient table) {
    URI folder = table.getTimelinePath().toUri();
    boolean namesTellAll =
        OwnCommit.isOwn(table)
            && table
                .getTableConfig()
                .getTableVersion()
                .greaterThanOrEquals(HoodieTableVersion.EIGHT);
    String[] now =
        namesTellAll && "file".equals(folder.getScheme())
            ? new File(folder.getPath()).list()
            : null;
    if (now == null) {
      return table.reloadActiveTimeline();
    }
    if (last == null || !Arrays.equals(now, names)) {
      last = of(table, now);
      names = now;
    }
    return last;
  }

  private HoodieTimeline of(HoodieTableMetaClient table, String[] files) {
    Map<String, Optional<HoodieInstant>> before = known;
    known = new HashMap<>();
    for (String name : files) {
      known.put(name, Objects.requireNonNullElseGet(before.get(name), () -> instant(table, name)));
    }
    TimelineLayout layout = table.getTimelineLayout();
    return layout
        .getTimelineFactory()
        .createDefaultTimeline(
            layout.filterHoodieInstants(known.values().stream().flatMap(Optional::stream)).sorted(),
            table.getActiveTimeline().getInstantReader());
  }

  private static Optional<HoodieInstant> instant(HoodieTableMetaClient table, String name) {
    HoodieActiveTimeline hudi = table.getActiveTimeline();
    String extension = table.getInstantFileNameParser().getTimelineFileExtension(name);
    return hudi.getValidExtensionsInActiveTimeline().contains(extension)
        ? Optional.of(
            table.createNewInstant(
                new StoragePathInfo(
                    new StoragePath(table.getTimelinePath(), name), 0, false, (short) 0, 0, 0)))
        : Optional.empty();
  }
}
