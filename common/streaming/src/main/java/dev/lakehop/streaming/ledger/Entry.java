package dev.lakehop.streaming.ledger;

import dev.lakehop.pipeline.LakehopException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of a ledger: the whole stored format. The ledger is a compacted topic, and its keys
 * are few, so it stays small. Values are JSON.
 */
public sealed interface Entry extends Serializable {
  /** The version of this format. */
  int FORMAT = 1;

  /** How many finished batches the ledger keeps one by one. */
  int BATCHES_KEPT = 1024;

  /** What the keys of {@link Notes} begin with. */
  String NOTE = "note/";

  String key();

  /** Reads an entry other than a note. */
  static Entry parse(String key, String json) {
    Class<? extends Entry> type =
        switch (key.split("/", 2)[0]) {
          case "epoch" -> Epoch.class;
          case "plan" -> Plan.class;
          case "unit" -> Unit.class;
          case "done" -> Done.class;
          case "replay" -> ReplayRequest.class;
          case "reset" -> Restart.class;
          default ->
              throw new LakehopException(
                  "a ledger has an entry \"%s\" that this version of Lakehop does not know"
                      .formatted(key));
        };
    return Json.read(json, type);
  }

  /**
   * A copy of the stage has started, and all earlier ones must end.
   *
   * @param ledger tells this ledger from another of the same name
   */
  record Epoch(int format, String ledger, long epoch) implements Entry {
    @Override
    public String key() {
      return "epoch";
    }
  }

  /**
   * All that fixes a batch's work, written before it starts.
   *
   * @param range the source's range, as JSON
   * @param replayFrom with {@code replayTo}, the offsets of the dead letters to try again
   * @param partitions those of the output topic, or 0
   * @param definition a digest of the settings that decide what each record becomes
   */
  record Plan(
      long batch,
      String range,
      long replayFrom,
      long replayTo,
      int tasks,
      int partitions,
      String definition)
      implements Entry {
    @Override
    public String key() {
      return "plan";
    }

    /** With the same pieces, of which the replay is empty and leaves no mark. */
    Plan withoutLetters() {
      return new Plan(
          batch, range, replayTo > replayFrom ? -1 : 0, 0, tasks, partitions, definition);
    }
  }

  /** One unit of a batch's output, committed together with its records. */
  record Unit(String name, long batch, List<Span> output) implements Entry {
    @Override
    public String key() {
      return "unit/" + name;
    }

    public long records() {
      return output.stream().mapToLong(Span::records).sum();
    }
  }

  /**
   * A batch is finished.
   *
   * @param total the counts of this batch and all before it
   * @param replayedTo the stage's dead letters below this offset have been tried again
   */
  record Done(
      long batch,
      long millis,
      Counts counts,
      Counts total,
      List<Span> input,
      List<Span> output,
      long replayedTo)
      implements Entry {
    @Override
    public String key() {
      return "done/" + batch % BATCHES_KEPT;
    }
  }

  /**
   * A user asks that the dead letters below this offset be tried again.
   *
   * @param topicId that of their topic; null stands for the first that the ledger knew
   */
  record ReplayRequest(long to, @Nullable String topicId) implements Entry {
    @Override
    public String key() {
      return "replay";
    }
  }

  /**
   * A user has reset the stage. A batch that was open is dropped.
   *
   * @param nextBatch the first batch after the reset
   * @param loss what was given up, or empty
   * @param replayedTo the stage's dead letters below this offset wait no more
   */
  record Restart(long nextBatch, long millis, String loss, long replayedTo) implements Entry {
    @Override
    public String key() {
      return "reset/" + nextBatch;
    }
  }
}
