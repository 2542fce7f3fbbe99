package dev.lakehop.writer;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Comparator.comparingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.pipeline.LakehopException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class HudiAuditTest extends LakeTest {
  @Test
  void theAuditFindsAFileThatIsGoneDamagedOrDoubledAndTheWriterStops() throws IOException {
    orders("partition_by: [region]");
    for (int amount = 1; amount <= 2; amount++) {
      send(
          order(1, 1, "a", "new", amount),
          order(2, 1, "b", "new", amount),
          order(3, 1, "c", "new", amount));
    }
    Path gone = files("region=a/.*log.*").get(0);
    Path damaged = files("region=b/.*parquet").get(0);
    Path doubled = files("region=c/.*parquet").get(0);
    Files.delete(gone);
    byte[] bytes = Files.readAllBytes(damaged);
    bytes[40] ^= 1;
    Files.write(damaged, bytes);
    Files.copy(doubled, doubled.resolveSibling("9" + doubled.getFileName()));

    assertThat(String.join("\n", faults()))
        .contains(gone.getFileName() + " is gone")
        .contains(damaged.getFileName() + " is missing or damaged")
        .contains("9" + doubled.getFileName() + " was not written by this stage");
    assertThatThrownBy(() -> send(order(4, 1, 1))).isInstanceOf(LakehopException.class);
  }

  @Test
  void itFindsRowsInAnotherPartitionsFolder() throws IOException {
    orders("partition_by: [region]");
    send(order(1, 1, "a", "new", 1), order(2, 1, "b", "new", 1));
    assertThat(faults()).isEmpty();

    Path wrong = copyOneOverAnother(files(".*parquet"));
    assertThat(faults())
        .containsExactly(
            lake().relativize(wrong) + " and its logs have 1 rows of other partitions");
  }

  @Test
  void itFindsAKeyThatIsInTwoFileGroups() throws IOException {
    orders("options: {hoodie.parquet.max.file.size: 1}");
    send(order(1, 1, 1), order(2, 1, 1));
    send(order(3, 1, 1), order(4, 1, 1));
    assertThat(faults()).isEmpty();

    copyOneOverAnother(files(".*parquet"));
    assertThat(faults()).containsExactly("2 rows repeat another row's key");
  }

  /** Keeps the length of the file that it replaces and returns, by a gap before the footer. */
  private static Path copyOneOverAnother(List<Path> files) throws IOException {
    List<Path> bySize =
        files.stream().sorted(comparingLong(file -> file.toFile().length())).toList();
    Path target = bySize.getLast();
    byte[] source = Files.readAllBytes(bySize.get(0));
    int tail = 8 + ByteBuffer.wrap(source).order(LITTLE_ENDIAN).getInt(source.length - 8);
    byte[] copy = Arrays.copyOf(source, (int) Files.size(target));
    System.arraycopy(source, source.length - tail, copy, copy.length - tail, tail);
    return Files.write(target, copy);
  }
}
