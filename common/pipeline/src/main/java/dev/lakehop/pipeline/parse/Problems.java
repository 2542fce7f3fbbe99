package dev.lakehop.pipeline.parse;

import dev.lakehop.pipeline.Line;
import dev.lakehop.pipeline.Problem;
import java.util.ArrayList;
import java.util.List;

/** Gathers mistakes, so that one reading reports them all. */
final class Problems {
  private final List<Problem> found = new ArrayList<>();

  void add(Line line, String cause) {
    found.add(new Problem(line, cause));
  }

  List<Problem> all() {
    return List.copyOf(found);
  }
}
