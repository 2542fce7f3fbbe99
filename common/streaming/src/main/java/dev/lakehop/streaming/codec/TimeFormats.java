package dev.lakehop.streaming.codec;

import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How times in text are to be read.
 *
 * @param zone that of timestamps which name none
 * @param date a {@code DateTimeFormatter} pattern, for spellings that are ambiguous without one
 * @param timestamp likewise
 */
public record TimeFormats(ZoneId zone, @Nullable String date, @Nullable String timestamp)
    implements Serializable {

  public static TimeFormats in(ZoneId zone) {
    return new TimeFormats(zone, null, null);
  }
}
