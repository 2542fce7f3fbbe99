package dev.lakehop.streaming.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LagClockTest {
  private final LagClock clock = new LagClock();

  private long secondsOfLag(long backlog, long second) {
    return clock.see(backlog, TimeUnit.SECONDS.toNanos(second)).toSeconds();
  }

  @Test
  void lagIsTheAgeOfTheOldestInputThatStillWaits() {
    assertThat(secondsOfLag(100, 0)).isZero();
    assertThat(secondsOfLag(150, 10)).isEqualTo(10);
    assertThat(secondsOfLag(51, 20)).isEqualTo(20);
    assertThat(secondsOfLag(50, 20)).isEqualTo(10);
    assertThat(secondsOfLag(0, 30)).isZero();
  }

  @Test
  void aStageThatKeepsUpWithoutEverBeingEmptyShowsASteadyLag() {
    for (int second = 0; second < 1000; second++) {
      secondsOfLag(200, second);
      secondsOfLag(100, second);
    }
    assertThat(secondsOfLag(100, 1000)).isEqualTo(1);
  }
}
