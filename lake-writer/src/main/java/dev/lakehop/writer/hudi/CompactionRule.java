package dev.lakehop.writer.hudi;

import dev.lakehop.writer.inventory.FileGroup;
import dev.lakehop.writer.inventory.Inventory;
import java.util.Comparator;
import java.util.List;

/** Which file groups are worth compacting, weighing readers' time against the writer's. */
final class CompactionRule {
  private static final long TRIFLE = 10_000;

  /** How hard the stage is working. */
  enum Pace {
    CATCHING_UP,
    KEEPING_UP,
    RESTING
  }

  private final Inventory inventory;
  private final HudiOptions.Compacting options;

  CompactionRule(Inventory inventory, HudiOptions.Compacting options) {
    this.inventory = inventory;
    this.options = options;
  }

  boolean inline() {
    return options.inline();
  }

  long logEntries() {
    return inventory.groups().stream().mapToLong(FileGroup::logEntries).sum();
  }

  List<FileGroup> due(Pace pace) {
    List<FileGroup> groups = inventory.groups().stream().filter(g -> !g.logs().isEmpty()).toList();
    boolean matters = logEntries() >= TRIFLE;
    double logsPerRow =
        switch (pace) {
          case CATCHING_UP -> 4;
          case KEEPING_UP -> 1;
          case RESTING -> 0.05;
        };
    String old =
        groups.stream()
            .map(group -> group.logs().get(group.logs().size() - 1).instant())
            .max(Comparator.naturalOrder())
            .map(newest -> Clock.spell(Clock.parse(newest).minus(options.oldestLog())))
            .orElse("");
    return groups.stream()
        .filter(group ->
            group.logs().size() >= options.logsPerGroup()
                || group.logs().get(0).instant().compareTo(old) < 0
                || (matters && group.logEntries() >= logsPerRow * group.rows()))
        .toList();
  }
}
