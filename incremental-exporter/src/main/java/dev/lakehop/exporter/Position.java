package dev.lakehop.exporter;

import dev.lakehop.lake.timeline.Version;
import dev.lakehop.pipeline.Export;
import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.streaming.kafka.Topics;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.Notes;
import dev.lakehop.streaming.stage.StageContext;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where an exporter stands, as its ledger keeps it.
 *
 * @param version the state of the table that the feed holds in full
 * @param commits how many it has passed, for the audit
 * @param whole false if the feed began after the table did, and so has only some of its rows
 * @param unfinished the last batch of a step that has more to come
 */
record Position(
    int format,
    Version version,
    long commits,
    boolean whole,
    Settings settings,
    @Nullable Range unfinished) {
  private static final int FORMAT = 1;
  private static final String NOTE = "position";

  /**
   * All that decides what the feed holds.
   *
   * @param topic its id, or empty for the console
   * @param rows a digest of the settings that choose its rows and columns
   */
  record Settings(String topic, Export.Format format, String rows) {
    static Settings of(Export stage, StageContext context) {
      return new Settings(
          stage
              .outputTopic()
              .flatMap(context.around().topics()::find)
              .map(Topics.Description::id)
              .orElse(""),
          stage.format(),
          DigestUtils.sha256Hex(
              Json.write(
                  List.of(
                      stage.key(),
                      stage.columns(),
                      stage
                          .where()
                          .map(sql -> sql + " in " + context.pipeline().timezone())
                          .orElse("")))));
    }
  }

  static Position start(Version version, boolean whole, Settings settings) {
    return new Position(FORMAT, version, 0, whole, settings, null);
  }

  static Optional<Position> in(Notes notes) {
    Optional<Position> position = notes.get(NOTE, Position.class);
    if (position.filter(stored -> stored.format() > FORMAT).isPresent()) {
      throw new LakehopException("its position was stored by a later version of Lakehop");
    }
    return position;
  }

  void store(Notes notes) {
    notes.put(NOTE, this);
  }

  Position within(@Nullable Range range) {
    return new Position(FORMAT, version, commits, whole, settings, range);
  }

  Position after(Step step) {
    return new Position(
        FORMAT,
        step.to(),
        commits + step.commits().size(),
        whole || step.kind().fills(),
        settings,
        null);
  }

  Position under(Settings changed) {
    return new Position(FORMAT, version, commits, whole, changed, null);
  }
}
