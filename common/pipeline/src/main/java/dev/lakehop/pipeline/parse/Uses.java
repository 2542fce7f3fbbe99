package dev.lakehop.pipeline.parse;

import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Set;
import org.yaml.snakeyaml.nodes.Node;

/**
 * What the parser wanted of each node of a file, from which {@link JsonSchema} learns the format.
 */
final class Uses {
  /** What it wanted of one. */
  static final class Use {
    final Set<String> keys = new LinkedHashSet<>();
    final Set<String> requiredKeys = new LinkedHashSet<>();
    final Set<String> choices = new LinkedHashSet<>();
    boolean anyKey;
    boolean single;
    boolean list;
  }

  private final IdentityHashMap<Node, Use> byNode = new IdentityHashMap<>();

  Use of(Node node) {
    return byNode.computeIfAbsent(node, absent -> new Use());
  }
}
