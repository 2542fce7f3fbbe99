package dev.lakehop.benchmark.trial;

import java.util.List;

/**
 * The work that every system is given.
 *
 * @param stages blocks of a pipeline file, from {@link Stages}
 */
public record Job(String name, Input input, List<String> stages) {}
