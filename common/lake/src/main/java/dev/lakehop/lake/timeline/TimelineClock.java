package dev.lakehop.lake.timeline;

import dev.lakehop.pipeline.TimeBound;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.StoragePathInfo;

/** Reads and writes times as one table's timeline spells them: 17 digits, in its own zone. */
public record TimelineClock(ZoneId zone) implements Serializable {
  private static final Pattern STAMPED =
      Pattern.compile("(?:\\d+_(\\d{17})\\..*)|(?:(\\d{17})\\..*requested)");
  private static final int QUARTER_HOUR = 900;
  private static final int SECONDS_TO_WRITE_A_FILE = 5;
  private static final int FILES_LOOKED_AT = 9;

  /**
   * A timeline that is not in UTC is in its writer's zone, which Hudi does not record. The names of
   * its files and the times at which they were written tell it, unless the table was copied.
   */
  static TimelineClock of(HoodieTableMetaClient table) throws IOException {
    if (table.getTableConfig().getTimelineTimezone() == HoodieTimelineTimeZone.UTC) {
      return new TimelineClock(ZoneOffset.UTC);
    }
    List<Optional<ZoneId>> votes =
        table.getStorage().listDirectEntries(table.getTimelinePath()).stream()
            .filter(file -> STAMPED.matcher(file.getPath().getName()).matches())
            .sorted(Comparator.comparingLong(StoragePathInfo::getModificationTime).reversed())
            .limit(FILES_LOOKED_AT)
            .map(TimelineClock::writersZone)
            .toList();
    // In a copy, one file in eighty is younger than its name by whole quarter hours, by chance.
    return new TimelineClock(
        votes.stream()
            .filter(vote -> 2 * Collections.frequency(votes, vote) > votes.size())
            .flatMap(Optional::stream)
            .findFirst()
            .orElse(ZoneId.systemDefault()));
  }

  private static Optional<ZoneId> writersZone(StoragePathInfo file) {
    Matcher name = STAMPED.matcher(file.getPath().getName());
    if (!name.matches() || name.group().startsWith("0")) {
      return Optional.empty();
    }
    Instant written = Instant.ofEpochMilli(file.getModificationTime());
    Instant named = TimeBound.parse(name.group(name.group(1) != null ? 1 : 2)).in(ZoneOffset.UTC);
    long ahead = Duration.between(written, named).toSeconds();
    long offset = Math.round((double) ahead / QUARTER_HOUR) * QUARTER_HOUR;
    if (Math.abs(ahead - offset) > SECONDS_TO_WRITE_A_FILE
        || Math.abs(offset) > ZoneOffset.MAX.getTotalSeconds()) {
      return Optional.empty();
    }
    // A named zone also knows when summer time begins.
    ZoneId ours = ZoneId.systemDefault();
    ZoneOffset found = ZoneOffset.ofTotalSeconds((int) offset);
    if (ours.getRules().getOffset(written).equals(found)) {
      return Optional.of(ours);
    }
    return ZoneId.getAvailableZoneIds().stream()
            .anyMatch(id -> ZoneId.of(id).getRules().getOffset(written).equals(found))
        ? Optional.of(found)
        : Optional.empty();
  }

  public String digits(TimeBound time) {
    return time.digitsIn(zone);
  }

  public Instant moment(String digits) {
    return TimeBound.parse(digits).in(zone);
  }
}
