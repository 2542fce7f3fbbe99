package dev.lakehop.streaming.ledger;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * What a source or a sink keeps in the ledger, such as its position. A change shows at once, and is
 * stored in one transaction with the ledger's next entry: that of the batch being planned or
 * finished. Values are records that {@link Json} can write.
 */
public final class Notes {
  private final NavigableMap<String, String> stored = new ConcurrentSkipListMap<>();
  private final Map<String, @Nullable String> unsaved = new LinkedHashMap<>();

  private Runnable saver = () -> {};

  /**
   * Stores the changed notes now, and so fails if a later copy of the stage has started. Only the
   * stage's own thread may ask, and not while a batch is being finished.
   */
  public void save() {
    saver.run();
  }

  void savedBy(Runnable ledger) {
    saver = ledger;
  }

  public <T> Optional<T> get(String key, Class<T> type) {
    return Optional.ofNullable(stored.get(key)).map(json -> Json.read(json, type));
  }

  /** The notes whose keys begin with the prefix, by the rest of their keys. */
  public <T> Map<String, T> all(String prefix, Class<T> type) {
    Map<String, T> found = new LinkedHashMap<>();
    stored
        .subMap(prefix, prefix + Character.MAX_VALUE)
        .forEach((key, json) -> found.put(key.substring(prefix.length()), Json.read(json, type)));
    return found;
  }

  public synchronized void put(String key, Object value) {
    String json = Json.write(value);
    if (!json.equals(stored.put(key, json))) {
      unsaved.put(key, json);
    }
  }

  public synchronized void remove(String key) {
    if (stored.remove(key) != null) {
      unsaved.put(key, null);
    }
  }

  void load(String key, @Nullable String json) {
    if (json == null) {
      stored.remove(key);
    } else {
      stored.put(key, json);
    }
  }

  synchronized Map<String, @Nullable String> takeUnsaved() {
    Map<String, @Nullable String> changes = new LinkedHashMap<>(unsaved);
    unsaved.clear();
    return changes;
  }
}
