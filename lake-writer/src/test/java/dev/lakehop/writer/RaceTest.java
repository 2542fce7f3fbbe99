package dev.lakehop.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.writer.files.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A second writer that arrives between two of the first one's operations on the table. */
class RaceTest extends LakeTest {
  private void takeOver() {
    rig.pipeline(
        "topics: {$in: {columns: {%s}}}\nwrite: {renamed: {from: {topic: $in}, to: {parquet: lake}, %s}}"
            .formatted(ORDERS, Watched.SETTINGS));
    rig.reset("renamed");
  }

  private List<String> idsAfterADrain() {
    rig.drain();
    assertThat(Watched.hasHappened()).isTrue();
    return text(rig.spark().read().parquet(lake().toString()), "id");
  }

  private void oneRowWrittenAndOneWaiting() {
    pipeline(ORDERS, "", "parquet: lake", Watched.SETTINGS);
    send(order(1, 1, 1));
    rig.produce("$in", List.of(order(2, 1, 1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"create .*/manifest", "rename .*/manifest"})
  void aStageThatLosesItsTableInTheMiddleOfACommitAddsNothing(String moment) {
    oneRowWrittenAndOneWaiting();
    Watched.before(moment, this::takeOver);
    assertThatThrownBy(rig::drain).hasMessageContaining("given to another stage");
    assertThat(idsAfterADrain()).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aCommitThatIsAnnouncedInTheMiddleOfATakeoverIsFinished() {
    oneRowWrittenAndOneWaiting();
    Runnable halt =
        () -> {
          throw new LakehopException("the test's crash");
        };
    assertThatThrownBy(() -> drainInterrupted(() -> {}, halt)).hasMessageContaining("crash");
    Path manifest = files(".*/manifest").get(0);
    Path announced =
        lake().resolve("_lakehop/publishing").resolve(manifest.getParent().getFileName());
    Watched.before("delete .*/staging/.*", () -> Io.run(() -> Files.move(manifest, announced)));
    takeOver();
    assertThat(idsAfterADrain()).containsExactlyInAnyOrder("1", "2");
    assertThat(rig.observe("renamed").ledger().total().read()).isZero();
  }

  @Test
  void aCopyThatIsReplacedWhileItPlansACleaningRemovesNothing() {
    String to =
        "hudi: lake, table_type: copy_on_write, options: {hoodie.clean.commits.retained: %d, hoodie.keep.max.commits: 4}";
    pipeline(ORDERS, "id", to.formatted(100), "max_rows_per_batch: 1");
    send(IntStream.range(0, 7).mapToObj(n -> order(1, 1, n)).toList());
    String outsideStaging = "(?!.*/staging/).*";
    List<Path> left = new ArrayList<>();
    pipeline(ORDERS, "id", to.formatted(1), Watched.SETTINGS);
    Watched.before(
        "list .*/lake/?",
        () -> {
          pipeline(ORDERS, "id", to.formatted(100), "");
          moveElsewhere();
          send(order(1, 1, 9));
          left.addAll(files(outsideStaging));
        });
    assertThatThrownBy(rig::drain).hasMessageContaining("another copy");
    assertThat(files(outsideStaging)).isEqualTo(left);
    assertThat(files("[^/]*parquet")).hasSize(8);
  }

  @Test
  void aFileIsReplacedAlsoOnAStoreThatRenamesOverNone() {
    pipeline("id: int", "", "parquet: lake", Watched.SETTINGS);
    send(json(null, "{'id':1}"));
    pipeline("id: bigint", "", "parquet: lake", Watched.SETTINGS);
    rig.drain();
    assertThat(text(rig.spark().read().parquet(lake().toString()), "id", "typeof(id)"))
        .containsExactly("1,bigint");
  }
}
