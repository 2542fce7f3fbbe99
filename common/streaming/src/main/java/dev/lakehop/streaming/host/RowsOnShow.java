package dev.lakehop.streaming.host;

import java.util.List;

/** A sink whose rows can be fetched over HTTP. */
public interface RowsOnShow {
  /** The rows, each one JSON object. */
  List<String> rows();
}
