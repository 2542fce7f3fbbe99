package dev.lakehop.pipeline;

/** A wrong call or a wrong pipeline file. */
public class UsageException extends LakehopException {
  public UsageException(String message) {
    super(message);
  }

  @Override
  public int exitStatus() {
    return 2;
  }
}
