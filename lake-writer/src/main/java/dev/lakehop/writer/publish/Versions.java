package dev.lakehop.writer.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakehop.streaming.ledger.Json;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A record of the writer's that is replaced whole. No file is overwritten: a later name wins. */
public final class Versions<T> {
  private final TableFolder table;
  private final String folder;
  private final Class<T> type;

  public Versions(TableFolder table, String name, Class<T> type) {
    this.table = table;
    this.type = type;
    folder = table.own(name);
  }

  public Optional<T> latest() {
    while (true) {
      List<String> names = table.list(folder);
      try {
        return names.stream()
            .max(Comparator.naturalOrder())
            .map(name -> Json.read(table.read(folder + "/" + name), type));
      } catch (UncheckedIOException e) {
        // A running writer may just have replaced it.
        if (names.equals(table.list(folder))) {
          throw e;
        }
      }
    }
  }

  public void replace(Publication publication, T value) {
    long last = 0;
    for (String name : table.list(folder)) {
      last = Long.parseLong(name);
      publication.remove(folder + "/" + name);
    }
    publication.addRecord(
        "%s/%015d".formatted(folder, last + 1), Json.write(value).getBytes(UTF_8));
  }
}
