package dev.lakehop.lake.timeline;

import dev.lakehop.pipeline.TimeBound;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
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
  private static final int FILES_LOOKED_AT = 8;

  /**
   * A timeline that is not in UTC is in its writer's zone, which Hudi does not record. The names of
   * its files and the times at which they were written tell it, unless the table was copied.
   */
  static TimelineClock of(HoodieTableMetaClient table) throws IOException {
    if (table.getTableConfig().getTimelineTimezone() == HoodieTimelineTimeZone.UTC) {
      return new TimelineClock(ZoneOffset.UTC);
    }
    return new TimelineClock(
        table.getStorage().listDirectEntries(table.getTimelinePath()).stream()
            .sorted(Comparator.comparingLong(StoragePathInfo::getModificationTime).reversed())
            .limit(FILES_LOOKED_AT)
            .flatMap(file -> writersZone(file).stream())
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
    return Optional.of(
        ours.getRules().getOffset(written).getTotalSeconds() == offset
            ? ours
            : ZoneOffset.ofTotalSeconds((int) offset));
  }

  public String digits(TimeBound time) {
    return time.digitsIn(zone);
  }

  public Instant moment(String digits) {
    return TimeBound.parse(digits).in(zone);
  }
}
