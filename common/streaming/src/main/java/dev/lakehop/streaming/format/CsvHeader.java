package dev.lakehop.streaming.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the top of a CSV file says of its rows.
 *
 * @param padded whether spaces follow the delimiters, and so are no part of the cells
 * @param decimalMark as the first rows show it, or null if they do not
 * @param trailing whether its rows end in spare delimiters. If not, a spare one has shifted cells
 */
public record CsvHeader(
    List<String> names,
    char delimiter,
    boolean padded,
    @Nullable Character decimalMark,
    boolean trailing) {
  /** A later header of the same file. */
  public CsvHeader named(List<String> others) {
    return new CsvHeader(others, delimiter, padded, decimalMark, trailing);
  }
}
