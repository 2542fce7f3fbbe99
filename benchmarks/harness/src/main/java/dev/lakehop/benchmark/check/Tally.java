package dev.lakehop.benchmark.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/** Makes a digest. */
final class Tally {
  private long rows;
  private long checksum;

  /** Counts a row, and adds its values to the checksum if it is one of those compared. */
  void add(boolean compared, Supplier<List<?>> values) {
    rows++;
    if (compared) {
      CRC32 crc = new CRC32();
      crc.update(values.get().stream().map(String::valueOf).collect(joining("|")).getBytes(UTF_8));
      checksum += crc.getValue();
    }
  }

  Digest digest() {
    return new Digest(rows, checksum);
  }
}
