package dev.lakehop.ingest.spool;

import dev.lakehop.pipeline.LakehopException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/**
 * The small file that says what a spool should hold, so that a cut is noticed.
 *
 * @param released all before this offset is in Kafka
 * @param synced all before this offset has been on disk
 */
record Head(UUID id, long released, long synced) {
  private static final int FORMAT = 1;
  private static final int BYTES = 40;

  static Path file(Path spool) {
    return spool.resolve("head");
  }

  /** Nothing if the file is missing or damaged. */
  static Optional<Head> read(Path spool) throws IOException {
    byte[] bytes = Files.exists(file(spool)) ? Files.readAllBytes(file(spool)) : new byte[0];
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length < BYTES || in.getInt() != Frame.crc(in.slice())) {
      return Optional.empty();
    }
    if (in.getInt() > FORMAT) {
      throw new LakehopException(
          "the spool in %s was written by a later version of Lakehop".formatted(spool));
    }
    return Optional.of(new Head(new UUID(in.getLong(), in.getLong()), in.getLong(), in.getLong()));
  }

  /** Writes in place, which needs no free space. */
  void write(FileChannel file) throws IOException {
    ByteBuffer out = ByteBuffer.allocate(BYTES).putInt(0).putInt(FORMAT);
    out.putLong(id.getMostSignificantBits())
        .putLong(id.getLeastSignificantBits())
        .putLong(released)
        .putLong(synced);
    file.write(out.putInt(0, Frame.crc(out.slice(4, BYTES - 4))).flip(), 0);
  }
}
