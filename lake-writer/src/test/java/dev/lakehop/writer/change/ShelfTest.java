package dev.lakehop.writer.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakehop.streaming.codec.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShelfTest {
  private static final int SLAB = 100;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 1000})
  void blocksComeBackAsTheyWereWhetherOrNotThereIsRoom(int slabs) {
    Random random = new Random(slabs);
    Shelf shelf = new Shelf(new Slabs(SLAB, (long) slabs * SLAB));
    List<Function<Bytes, byte[]>> tasks = List.of(shelf.packer(), shelf.packer());
    List<String> blocks =
        IntStream.range(0, 200).mapToObj(n -> (n + "t").repeat(1 + random.nextInt(40))).toList();

    List<byte[]> parcels =
        blocks.stream().map(text -> tasks.get(random.nextInt(2)).apply(block(text))).toList();

    assertThat(parcels.stream().map(shelf::unpack).map(ShelfTest::text)).isEqualTo(blocks);
  }

  @Test
  void aBatchThatEndsLeavesItsMemoryToTheNext() {
    Slabs slabs = new Slabs(SLAB, SLAB);
    Shelf first = new Shelf(slabs);
    ByteBuffer earlier = shelve(first, "first");
    assertThat(slabs.take(1)).isEmpty();
    first.close(true);

    shelve(new Shelf(slabs), "later");
    assertThat(text(earlier)).isEqualTo("later");
  }

  @Test
  void theTasksOfAFailedBatchNeitherSeeNorTakeTheMemoryOfTheNext() {
    Slabs slabs = new Slabs(SLAB, SLAB);
    Shelf failed = new Shelf(slabs);
    ByteBuffer stillRead = shelve(failed, "first");
    failed.close(false);
    assertThat(text(shelve(failed, "stray"))).isEqualTo("stray");

    assertThat(text(shelve(new Shelf(slabs), "later"))).isEqualTo("later");
    assertThat(slabs.take(1)).isEmpty();
    assertThat(text(stillRead)).isEqualTo("first");
  }

  private static ByteBuffer shelve(Shelf shelf, String text) {
    return shelf.unpack(shelf.packer().apply(block(text)));
  }

  private static Bytes block(String text) {
    return new Bytes(1).add(text);
  }

  private static String text(ByteBuffer block) {
    return UTF_8.decode(block).toString();
  }
}
