package dev.lakehop.streaming.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ExecutorTargetTest {
  private final ExecutorTarget target =
      new ExecutorTarget(1, 5, Duration.ofSeconds(10), Duration.ofSeconds(60), 0);

  private int at(long second, long lag, int running) {
    return target.next(Duration.ofSeconds(lag), running, TimeUnit.SECONDS.toNanos(second));
  }

  @Test
  void executorsDoubleUpToTheMostAndLeaveOneByOneDownToTheLeast() {
    assertThat(List.of(at(20, 9, 1), at(22, 11, 1), at(25, 14, 2), at(32, 21, 2), at(42, 31, 4)))
        .containsExactly(1, 2, 2, 4, 5);
    assertThat(List.of(at(101, 0, 5), at(102, 0, 5), at(161, 0, 4), at(162, 0, 4)))
        .containsExactly(5, 4, 4, 3);
    assertThat(List.of(at(300, 0, 3), at(400, 0, 2), at(500, 0, 1))).containsExactly(2, 1, 1);
  }

  @Test
  void noMoreAreAskedForWhileThoseAskedForHaveNotCome() {
    assertThat(List.of(at(100, 100, 0), at(105, 105, 1), at(110, 110, 1), at(200, 200, 1)))
        .containsExactly(1, 1, 2, 2);
  }
}
