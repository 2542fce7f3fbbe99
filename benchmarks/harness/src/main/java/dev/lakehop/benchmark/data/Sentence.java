package dev.lakehop.benchmark.data;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A line of ten words out of 20,000, some far more common than others. */
public record Sentence(List<String> words) implements Item {
  static final String DECLARATION = "columns: {value: string}";

  private static final List<String> VOCABULARY =
      IntStream.range(0, 20_000)
          .mapToObj(rank -> Long.toString(40 + 7L * rank * rank, 36))
          .toList();

  public static Sentence at(long index) {
    List<String> words = new ArrayList<>(10);
    for (int place = 0; place < 10; place++) {
      double even = Scatter.of(index * 10 + place) % 1_000_000 / 1e6;
      words.add(VOCABULARY.get((int) (even * even * even * VOCABULARY.size())));
    }
    return new Sentence(words);
  }

  @Override
  public @Nullable String key() {
    return null;
  }

  @Override
  public String json() {
    return "{\"value\":\"" + plain() + "\"}";
  }

  @Override
  public String plain() {
    return String.join(" ", words);
  }
}
