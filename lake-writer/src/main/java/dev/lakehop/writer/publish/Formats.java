package dev.lakehop.writer.publish;

import dev.lakehop.pipeline.LakehopException;

/** Guards the versions of what the writer stores in a table. */
public final class Formats {
  private Formats() {}

  public static void require(int found, int known) {
    if (found != known) {
      throw new LakehopException("a later version of Lakehop wrote the table. Upgrade this one");
    }
  }
}
