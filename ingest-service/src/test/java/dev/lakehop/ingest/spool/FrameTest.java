package dev.lakehop.ingest.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameTest {
  @ParameterizedTest(name = "{2}")
  @CsvSource({
    "12, 3, an unknown content",
    "12, -1, a negative content",
    "25, -1, a negative length of the name",
    "26, 9, a name longer than the frame",
    "27, -1, a name that is not UTF-8"
  })
  void aRightChecksumOverImpossibleFieldsIsNoFrame(int place, byte value, String fault) {
    ByteBuffer stored = new Frame(Frame.Content.LINES, "host", 1, 1, new byte[3]).encode();
    stored.put(place, value).putInt(8, Frame.crc(stored.slice(12, stored.limit() - 12)));

    assertThat(Frame.decode(stored)).as(fault).isNull();
    assertThat(stored.position()).isZero();
  }
}
