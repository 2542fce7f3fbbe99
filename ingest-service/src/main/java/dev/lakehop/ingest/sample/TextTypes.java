package dev.lakehop.ingest.sample;

import dev.lakehop.pipeline.Ingest;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.ledger.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Finds what a column of texts really holds, by trying types with the stage's own reader.
 *
 * @param dates the stage's {@code date_format}
 */
record TextTypes(SampleFile file, Optional<String> dates) {
  private static final Pattern LEADING_ZERO = Pattern.compile("\\s*[+-]?0\\d.*|\\s*\\+\\d+\\s*");
  private static final Pattern NO_VALUE = Pattern.compile("(?i)N/?A|#N/A|null|none|\\\\N|-|\\?");

  /** The narrowest type that takes all the texts, if that is not a string. */
  Optional<DataType> of(String column, List<String> texts) {
    return of(column, texts, List.of());
  }

  /** What would make a column that stays a string into more. It is never done on a guess. */
  Optional<String> advice(String column, List<String> texts) {
    if (!texts.isEmpty() && texts.stream().allMatch(DayOrder::matters)) {
      return Optional.of("to read it as a date, give the stage a date_format such as dd/MM/yyyy");
    }
    List<String> nulls = texts.stream().filter(NO_VALUE.asMatchPredicate()).distinct().toList();
    if (nulls.isEmpty() || file.format() != Ingest.Format.CSV) {
      return Optional.empty();
    }
    return of(column, texts.stream().filter(text -> !nulls.contains(text)).toList(), nulls)
        .map(type ->
            "can be %s, if the stage's \"from\" has nulls: %s"
                .formatted(type.catalogString(), Json.write(nulls)));
  }

  private Optional<DataType> of(String column, List<String> texts, List<String> nulls) {
    return candidates(texts).stream()
        .filter(type -> !texts.isEmpty() && takesAll(column, type, nulls))
        .findFirst();
  }

  private List<DataType> candidates(List<String> texts) {
    List<DataType> candidates = new ArrayList<>();
    if (file.format() == Ingest.Format.CSV
        && texts.stream().allMatch(text -> text.strip().matches("(?i)true|false"))) {
      candidates.add(DataTypes.BooleanType);
    }
    // A postcode or a telephone number would lose its first character.
    if (file.format() == Ingest.Format.CSV
        && texts.stream().noneMatch(LEADING_ZERO.asMatchPredicate())) {
      boolean digits = texts.stream().allMatch(text -> text.strip().matches("-?\\d+"));
      candidates.addAll(
          digits
              ? List.of(DataTypes.LongType, Inference.HUGE_WHOLE)
              : List.of(DataTypes.DoubleType));
    }
    if (texts.stream().noneMatch(text -> text.strip().matches("[\\d+-]\\d*[.,]?\\d*"))) {
      candidates.add(
          texts.stream().anyMatch(text -> text.contains(":"))
              ? DataTypes.TimestampType
              : DataTypes.DateType);
    }
    return candidates;
  }

  private boolean takesAll(String column, DataType type, List<String> nulls) {
    try {
      file.records(
          file.rules(new StructType().add(column, type), dates, nulls),
          cause -> {
            if (cause.reason() == Reason.TYPE) {
              throw cause;
            }
          });
      return true;
    } catch (BadRecord notThisType) {
      return false;
    }
  }
}
