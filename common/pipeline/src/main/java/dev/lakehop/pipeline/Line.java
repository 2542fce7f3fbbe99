package dev.lakehop.pipeline;

import java.io.Serializable;

/** A place in the pipeline file. */
public record Line(String file, int number) implements Serializable {
  @Override
  public String toString() {
    return file + ":" + number;
  }
}
