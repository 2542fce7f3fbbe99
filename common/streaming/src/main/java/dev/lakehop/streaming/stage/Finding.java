package dev.lakehop.streaming.stage;

/** One result of an audit. */
public record Finding(Verdict verdict, String text) {
  /** How the check came out. */
  public enum Verdict {
    CONFIRMED,
    NOT_CHECKABLE,
    FAILED
  }

  public static Finding confirmed(String text) {
    return new Finding(Verdict.CONFIRMED, text);
  }

  public static Finding notCheckable(String text) {
    return new Finding(Verdict.NOT_CHECKABLE, text);
  }

  public static Finding failed(String text) {
    return new Finding(Verdict.FAILED, text);
  }
}
