package dev.lakehop.pipeline;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;

/** The mistakes found in a pipeline file, in the order of their lines. */
public final class InvalidPipeline extends UsageException {
  private final List<Problem> problems;

  public InvalidPipeline(List<Problem> problems) {
    super(
        problems.stream()
            .sorted(Comparator.comparingInt(problem -> problem.line().number()))
            .map(Problem::toString)
            .distinct()
            .collect(joining("\n")));
    this.problems = List.copyOf(problems);
  }

  public List<Problem> problems() {
    return problems;
  }
}
