package dev.lakehop.streaming.spark;

import java.util.List;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Java's lists to Scala's sequences and back, for calls into Spark's internals. */
public final class Seqs {
  private Seqs() {}

  public static <T> Seq<T> of(List<? extends T> list) {
    return CollectionConverters.asScala(List.<T>copyOf(list)).toSeq();
  }

  public static <T> List<T> list(scala.collection.Seq<T> seq) {
    return CollectionConverters.asJava(seq);
  }
}
