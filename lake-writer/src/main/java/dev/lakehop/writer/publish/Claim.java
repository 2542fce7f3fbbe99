package dev.lakehop.writer.publish;

import dev.lakehop.pipeline.LakehopException;
import dev.lakehop.pipeline.Write;
import dev.lakehop.streaming.ledger.StageId;
import java.util.List;
import java.util.Optional;

/**
 * Which stage, reading which topic, may write a table. The ledger fences copies of one stage; this
 * keeps all others away. Each writes its claim and then looks for others, so of two that race at
 * least one backs off, also on a store with no atomic operation.
 */
public final class Claim {
  private final TableFolder table;
  private final Write stage;
  private final String writer;
  private final String name;

  public Claim(TableFolder table, Write stage, StageId id, String topicId) {
    this.table = table;
    this.stage = stage;
    writer = id.consumerGroup();
    name = writer + "@" + topicId;
  }

  /** Claims a table that is new or ours, and refuses any other. */
  public void assume() {
    requireNotForeign();
    requireNoRival();
    if (!table.exists(file(name))) {
      table.write(file(name), new byte[0]);
      try {
        requireNoRival();
      } catch (LakehopException e) {
        table.delete(file(name));
        throw e;
      }
    }
  }

  /** Takes the table from whichever stage has it. That one stops before its next commit. */
  public void seize() {
    requireNotForeign();
    table.write(file(name), new byte[0]);
    rivals().forEach(rival -> table.delete(file(rival)));
  }

  void requireHeld() {
    if (!table.exists(file(name))) {
      throw new LakehopException(
          "the table %s has been removed, or given to another stage".formatted(table.location()));
    }
  }

  /** The other stage that writes the table, as {@code pipeline.stage}. */
  public Optional<String> otherWriter() {
    return rivals().stream()
        .map(rival -> rival.replaceFirst("@.*", ""))
        .filter(other -> !other.equals(writer))
        .findFirst();
  }

  public List<String> rivals() {
    return table.list(table.own("writers")).stream().filter(other -> !other.equals(name)).toList();
  }

  public void requireNotForeign() {
    if (table.isForeign()) {
      throw new LakehopException(
          ("%s holds files that this stage did not write, and they are left alone. Write to a new"
                  + " path. To bring a Hudi table in, export it with \"format: debezium\" and write"
                  + " that topic")
              .formatted(table.location()));
    }
  }

  private void requireNoRival() {
    Optional<String> other = otherWriter();
    if (other.isPresent()) {
      throw new LakehopException(
          ("the table %s belongs to the stage %s. Write to a new path, or take the table over"
                  + " with: lakehop reset %s")
              .formatted(table.location(), other.get(), stage.name()));
    }
    if (!rivals().isEmpty()) {
      throw new LakehopException(
          ("topic \"%s\" was deleted and made anew, or is not the one that filled the table %s. To"
                  + " go on from its oldest record: lakehop reset %s --accept-loss")
              .formatted(stage.from().topic(), table.location(), stage.name()));
    }
  }

  private String file(String claim) {
    return table.own("writers/" + claim);
  }
}
