package dev.lakehop.streaming.stage;

import static java.util.Objects.requireNonNull;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Location;
import dev.lakehop.pipeline.Pipeline;
import dev.lakehop.pipeline.Stage;
import dev.lakehop.streaming.codec.Shape;
import dev.lakehop.streaming.ledger.Ledger;
import dev.lakehop.streaming.ledger.LedgerState;
import dev.lakehop.streaming.ledger.Notes;
import dev.lakehop.streaming.ledger.StageId;
import dev.lakehop.streaming.metrics.Labels;
import dev.lakehop.streaming.spark.Sessions;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** All that a service may use for one stage. */
public final class StageContext {
  private static final String SHAPE = "shape";

  /** A {@link Shape} as the ledger keeps it. */
  private record StoredShape(String columns, List<String> key, Shape.Content content) {}

  private final Surroundings around;
  private final Stage stage;
  private final String service;
  private final LedgerState ledger;
  private final Controls controls;
  private @Nullable SparkSession session;
  private @Nullable Ledger held;

  public StageContext(
      Surroundings around, Stage stage, String service, LedgerState ledger, Controls controls) {
    this.around = around;
    this.stage = stage;
    this.service = service;
    this.ledger = ledger;
    this.controls = controls;
  }

  /**
   * A context for looking at a stage that may be running elsewhere. Changed notes are not stored.
   */
  public static StageContext observing(Surroundings around, Stage stage, String service) {
    StageId id = StageId.of(around.pipeline(), stage);
    LedgerState ledger = LedgerState.read(around.kafka(), around.topics(), id);
    return new StageContext(around, stage, service, ledger, new Controls(true));
  }

  public Surroundings around() {
    return around;
  }

  public Pipeline pipeline() {
    return around.pipeline();
  }

  public Stage stage() {
    return stage;
  }

  public StageId id() {
    return StageId.of(pipeline(), stage);
  }

  public LedgerState ledger() {
    return ledger;
  }

  public Notes notes() {
    return ledger.notes();
  }

  /** The committed notes of another stage, as they are now. */
  public Notes notesOf(Stage other) {
    return LedgerState.read(around.kafka(), around.topics(), StageId.of(pipeline(), other)).notes();
  }

  public Controls controls() {
    return controls;
  }

  /** Whether the stage is to take only what was there when it started, and end. */
  public boolean draining() {
    return controls.draining();
  }

  /** The stage's own session, with its own {@code spark} properties. */
  public synchronized SparkSession spark() {
    if (session == null) {
      session = Sessions.forStage(around.spark().get(), pipeline(), stage);
    }
    return session;
  }

  /** Hadoop's settings for the stage's files. This does not start Spark. */
  public Configuration hadoop() {
    return Sessions.hadoop(pipeline(), stage);
  }

  /** The stage's own folder under {@code state}. */
  public Location folder() {
    return pipeline().state().resolve(pipeline().name()).resolve(id().stage());
  }

  /** The labels of every metric of this stage. */
  public Tags tags() {
    return Labels.of(pipeline(), stage.name(), service);
  }

  void hold(Ledger taken) {
    held = taken;
  }

  /**
   * Refuses a {@link Flow#definition} under which the open batch cannot be finished.
   *
   * @return its digest, as a plan holds it
   */
  public String admit(String definition) {
    String digest = DigestUtils.sha256Hex(definition);
    if (ledger.openPlanHasOutput()
        && !ledger.openPlan().orElseThrow().definition().equals(digest)) {
      throw new LakehopException(
          "it stopped in the middle of a batch, and its settings have changed since. Run it once"
              + " with the earlier settings, so that the batch ends as it began");
    }
    return digest;
  }

  /** Lets a stage that is being opened reset itself, where that loses nothing. */
  public void reset(Reset reset) {
    say(reset.effect());
    reset.action().run();
    Resets.record(around, requireNonNull(held), reset);
  }

  /** Lets a stage that is being opened say that its output holds the replay of these letters. */
  public void markReplayed(long below) {
    Resets.restart(requireNonNull(held), false, Optional.empty(), below);
  }

  /** Tells the person who runs the stage something, in one line. */
  public void say(String message) {
    around.err().println(stage.name() + ": " + message);
  }

  /** What a topic holds: as declared, or as the stage that fills it has published. */
  public Optional<Shape> findShape(String topic) {
    return findShape(topic, this::notesOf);
  }

  /** The same, for a caller that follows the ledgers of other stages itself. */
  public Optional<Shape> findShape(String topic, Function<Stage, Notes> notes) {
    return Shape.declared(pipeline(), topic)
        .or(() ->
            pipeline().fillersOf(topic).stream()
                .flatMap(filler -> notes.apply(filler).get(SHAPE, StoredShape.class).stream())
                .findFirst()
                .map(s ->
                    new Shape(
                        (StructType) DataType.fromJson(s.columns()), s.key(), s.content(), true)));
  }

  /** Like {@link #findShape}, but waits for the stage that fills the topic to start. */
  public Shape shapeOf(String topic) {
    return await("the columns of topic \"" + topic + "\"", () -> findShape(topic));
  }

  /** Tells the stages that read this one's topic what it holds, and creates it to suit. */
  public void publish(Shape shape) {
    stage
        .outputTopic()
        .ifPresent(topic ->
            StageTopics.ensure(
                pipeline(), topic, shape.content() == Shape.Content.UPDATES, around.topics()));
    notes().put(SHAPE, new StoredShape(shape.columns().json(), shape.key(), shape.content()));
  }

  /** Waits for something. A stage that is draining or stopping ends instead. */
  public <T> T await(String what, Supplier<Optional<T>> look) {
    for (boolean first = true; ; first = false) {
      Optional<T> found = look.get();
      if (found.isPresent()) {
        return found.get();
      }
      if (draining() || controls.stopping()) {
        throw new NothingToDo(what);
      }
      if (first) {
        say("waiting for " + what);
      }
      controls.sleep(Duration.ofSeconds(1));
    }
  }
}
