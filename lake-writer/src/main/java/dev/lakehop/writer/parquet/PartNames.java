package dev.lakehop.writer.parquet;

import dev.lakehop.writer.publish.TableFolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The data files in a Parquet table's folder. The writer numbers its own across all partitions.
 *
 * @param strays those that it did not write
 */
record PartNames(Map<Long, String> byNumber, List<String> strays) {
  private static final Pattern OURS =
      Pattern.compile("(?:.*/)?part-(\\d{9,18})(?:\\.empty\\d+)*\\.parquet", Pattern.DOTALL);
  private static final Pattern HIDDEN = Pattern.compile("(?s)(.*/)?(\\.|_[^/=]*(/|$)).*");

  /** The path of a file whose rows came with that folder, which may end in marks for its name. */
  static String path(String folder, long number) {
    int marks = folder.lastIndexOf('/') + 1;
    return folder.substring(0, marks)
        + "part-%09d%s.parquet".formatted(number, folder.substring(marks));
  }

  static PartNames in(TableFolder folder) {
    PartNames found = new PartNames(new HashMap<>(), new ArrayList<>());
    for (String path : folder.walk(HIDDEN.asMatchPredicate().negate()).toList()) {
      Matcher name = OURS.matcher(path);
      if (!name.matches()
          || found.byNumber.putIfAbsent(Long.valueOf(name.group(1)), path) != null) {
        found.strays.add(path);
      }
    }
    return found;
  }
}
