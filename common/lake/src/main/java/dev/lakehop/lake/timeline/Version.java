package dev.lakehop.lake.timeline;

import java.io.Serializable;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * A state of a table: the set of commits that it holds. Commits may complete in any order and
 * clocks may differ, so no single time can name such a set.
 *
 * @param floor it holds every commit that began before this instant, but for the {@code skipped}
 * @param recent the commits from {@code floor} on that it holds
 */
public record Version(String floor, NavigableSet<String> skipped, NavigableSet<String> recent)
    implements Serializable {
  /** The state before the first commit. */
  public static final Version EMPTY = before("");

  static Version before(String instant) {
    return new Version(instant, new TreeSet<>(), new TreeSet<>());
  }

  public boolean holds(String instant) {
    return instant.compareTo(floor) < 0 ? !skipped.contains(instant) : recent.contains(instant);
  }

  /** This state, and these commits. */
  Version with(List<String> instants) {
    Version more = new Version(floor, new TreeSet<>(skipped), new TreeSet<>(recent));
    for (String instant : instants) {
      if (instant.compareTo(floor) < 0) {
        more.skipped.remove(instant);
      } else {
        more.recent.add(instant);
      }
    }
    return more;
  }

  /** No commit that it holds began after this instant. */
  public String newest() {
    return recent.isEmpty() ? floor : recent.last();
  }
}
