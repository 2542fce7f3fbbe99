package dev.lakehop.streaming.format;

import static java.util.stream.Collectors.joining;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the declared columns among a file's, whatever their order, case or padding. */
public final class ColumnNames {
  private static final Pattern GAPS = Pattern.compile("[\\s\\p{Z}\\p{Cf}_-]+");

  /** Ever looser ways to compare. The first that finds a column decides. */
  private static final List<UnaryOperator<String>> SPELLINGS =
      List.of(name -> name, name -> name.strip().toLowerCase(Locale.ROOT), ColumnNames::loosely);

  private final StructField[] declared;
  private final List<String> names;
  private final int[] ordinals;
  private final BitSet found = new BitSet();
  private @Nullable String twice;

  public ColumnNames(StructType columns, List<String> names) {
    declared = columns.fields();
    this.names = names;
    ordinals = new int[names.size()];
    Arrays.fill(ordinals, -1);
    for (UnaryOperator<String> spelling : SPELLINGS) {
      Map<String, Integer> open = new HashMap<>();
      absent().forEach(i -> open.putIfAbsent(spelling.apply(declared[i].name()), i));
      for (int i = 0; i < ordinals.length && !open.isEmpty(); i++) {
        Integer ordinal = ordinals[i] < 0 ? open.get(spelling.apply(names.get(i))) : null;
        if (ordinal != null) {
          twice = found.get(ordinal) ? declared[ordinal].name() : twice;
          found.set(ordinal);
          ordinals[i] = ordinal;
        }
      }
    }
  }

  /** The name, less all that does not matter in it. */
  static String loosely(String name) {
    return GAPS.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
        .replaceAll("")
        .toLowerCase(Locale.ROOT);
  }

  /** The ordinal of the declared column that stands at this place in the file, or -1. */
  public int ordinalAt(int place) {
    return ordinals[place];
  }

  public int matches() {
    return found.cardinality();
  }

  private IntStream absent() {
    return IntStream.range(0, declared.length).filter(i -> !found.get(i));
  }

  /** What the user should know if the file lacks columns that may be null; else empty. */
  public String remark() {
    String lacking = listed(absent().mapToObj(i -> declared[i].name()));
    return lacking.isEmpty() ? "" : "it has no column %s, so that is null".formatted(lacking);
  }

  /** Refuses a file whose columns cannot give rows. */
  public void require() {
    if (twice != null) {
      throw new BadRecord(Reason.MALFORMED, "the file has column \"%s\" twice".formatted(twice));
    }
    String lacking =
        listed(
            absent()
                .filter(i -> found.isEmpty() || !declared[i].nullable())
                .mapToObj(i -> declared[i].name()));
    if (!lacking.isEmpty()) {
      throw new BadRecord(
          Reason.MISSING,
          "the file's header has no column %s. It has: %s"
              .formatted(lacking, listed(names.stream())));
    }
  }

  /** Names as a message shows them. */
  public static String listed(Stream<String> names) {
    return StringUtils.abbreviate(names.map(name -> '"' + name + '"').collect(joining(", ")), 300);
  }
}
