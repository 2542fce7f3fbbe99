package dev.lakehop.streaming.spark;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import org.apache.spark.serializer.KryoRegistrator;

/**
 * Lets tasks return Java records that are {@link Serializable}: Spark's Kryo predates records. It
 * is too slow for shuffling rows.
 */
public final class RecordsInKryo implements KryoRegistrator {
  @Override
  public void registerClasses(Kryo kryo) {
    kryo.addDefaultSerializer(Record.class, JavaSerializer.class);
  }
}
