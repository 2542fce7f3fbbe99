package dev.lakehop.ingest.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.codec.Limits;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StretchTest {
  @Test
  void framesOfAnySizeReachAnExecutorThatCannotSeeTheSpool(@TempDir Path folder)
      throws IOException {
    List<String> texts =
        Stream.of(10, 700_000, 700_000, Limits.RECORD_BYTES, 1, 3 << 20).map("x"::repeat).toList();
    Path file = new Segments(folder).file(100);
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      for (String text : texts) {
        out.write(new Frame(Frame.Content.LINES, "sender", 1, 1, text.getBytes(UTF_8)).encode());
      }
    }
    Stretch sent =
        Stretch.Carried.of(
            new Stretch.OnDisk(
                folder.toString(), 100, 100 + Files.size(file), List.of(), "intake"));
    FileUtils.cleanDirectory(folder.toFile());
    assertThat(SerializationUtils.roundtrip(sent))
        .map(frame -> new String(frame.text(), UTF_8))
        .isEqualTo(texts);
  }
}
