package dev.lakehop.streaming.deadletter;

/** Takes the dead letters of one task. They are committed when its input ends. */
public interface DeadLetters {
  void add(DeadLetter letter);
}
