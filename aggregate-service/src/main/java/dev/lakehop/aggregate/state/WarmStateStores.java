package dev.lakehop.aggregate.state;

import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.streaming.state.KeyStateEncoderSpec;
import org.apache.spark.sql.execution.streaming.state.ReadStateStore;
import org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider;
import org.apache.spark.sql.execution.streaming.state.StateSchemaProvider;
import org.apache.spark.sql.execution.streaming.state.StateStore;
import org.apache.spark.sql.execution.streaming.state.StateStoreConf;
import org.apache.spark.sql.execution.streaming.state.StateStoreCustomMetric;
import org.apache.spark.sql.execution.streaming.state.StateStoreId;
import org.apache.spark.sql.execution.streaming.state.StateStoreProvider;
import org.apache.spark.sql.execution.streaming.state.WrappedReadStateStore;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Spark's RocksDB state store, kept loaded from batch to batch. A grouping's task opens the store
 * twice, to read and to write, and Spark aborts the reading one at the end. That unloads the
 * database, so each batch would rebuild it from the checkpoint. Here the reader is a view of the
 * writer. The files are Spark's own. Checkpoints hold this class's name, so it cannot move.
 */
public final class WarmStateStores implements StateStoreProvider {
  private record Opened(long task, StateStore store) {}

  private final StateStoreProvider rocks = new RocksDBStateStoreProvider();
  private final AtomicReference<@Nullable Opened> unclaimed = new AtomicReference<>();

  @Override
  public void init(
      StateStoreId id,
      StructType keys,
      StructType values,
      KeyStateEncoderSpec keyLayout,
      boolean columnFamilies,
      StateStoreConf settings,
      Configuration hadoop,
      boolean severalValues,
      Option<StateSchemaProvider> schemas) {
    rocks.init(
        id, keys, values, keyLayout, columnFamilies, settings, hadoop, severalValues, schemas);
  }

  @Override
  public ReadStateStore getReadStore(long version, Option<String> checkpoint) {
    Opened opened =
        new Opened(TaskContext.get().taskAttemptId(), rocks.getStore(version, checkpoint));
    unclaimed.set(opened);
    return new WrappedReadStateStore(opened.store()) {
      @Override
      public void abort() {
        // A writer that has claimed the store commits or aborts for both.
        if (unclaimed.compareAndSet(opened, null)) {
          super.abort();
        }
      }
    };
  }

  @Override
  public StateStore getStore(long version, Option<String> checkpoint) {
    Opened opened = unclaimed.get();
    boolean claimed =
        opened != null
            && opened.task() == TaskContext.get().taskAttemptId()
            && unclaimed.compareAndSet(opened, null);
    return opened != null && claimed ? opened.store() : rocks.getStore(version, checkpoint);
  }

  @Override
  public StateStoreId stateStoreId() {
    return rocks.stateStoreId();
  }

  @Override
  public void doMaintenance() {
    rocks.doMaintenance();
  }

  @Override
  public Seq<StateStoreCustomMetric> supportedCustomMetrics() {
    return rocks.supportedCustomMetrics();
  }

  @Override
  public void close() {
    rocks.close();
  }
}
