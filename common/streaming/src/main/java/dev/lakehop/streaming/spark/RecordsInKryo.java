package dev.lakehop.streaming.spark;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.serializer.KryoRegistrator;

/**
 * Lets tasks take and return serializable records and immutable collections, which Spark's Kryo
 * predates. It is too slow for shuffling rows.
 */
public final class RecordsInKryo implements KryoRegistrator {
  @Override
  public void registerClasses(Kryo kryo) {
    kryo.addDefaultSerializer(Record.class, JavaSerializer.class);
    for (Object immutable :
        List.of(List.of(), List.of(1), Set.of(), Set.of(1), Map.of(), Map.of(1, 1))) {
      kryo.addDefaultSerializer(immutable.getClass(), JavaSerializer.class);
    }
  }
}
