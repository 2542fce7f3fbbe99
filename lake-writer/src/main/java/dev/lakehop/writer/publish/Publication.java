package dev.lakehop.writer.publish;

import java.util.ArrayList;
import java.util.List;

/** A set of staged files that are to enter the table: all of them, or none. */
public final class Publication {
  static final int FORMAT = 1;

  /** A rename, between paths below the table's. */
  record Move(String from, String to) {}

  /**
   * What is to be done.
   *
   * @param files moved first, in any order
   * @param records moved next and in order, since they tell readers of the files
   * @param obsolete deleted last
   */
  record Manifest(int format, List<Move> files, List<Move> records, List<String> obsolete) {}

  private final TableFolder table;
  private final String name;
  private final List<Move> files = new ArrayList<>();
  private final List<Move> records = new ArrayList<>();
  private final List<String> obsolete = new ArrayList<>();

  Publication(TableFolder table, String name) {
    this.table = table;
    this.name = name;
  }

  String name() {
    return name;
  }

  /** The folder in which its files wait. */
  public String folder() {
    return table.own(Publisher.STAGING + "/" + name);
  }

  /** Adds a file that has been staged. It replaces any that has the same path. */
  public void addFile(String staged, String path) {
    files.add(new Move(staged, path));
  }

  /** Adds a small file, which appears after all that was added before it. */
  public void addRecord(String path, byte[] content) {
    String staged = folder() + "/record-" + records.size();
    table.write(staged, content);
    records.add(new Move(staged, path));
  }

  public void remove(String path) {
    obsolete.add(path);
  }

  public boolean isEmpty() {
    return files.isEmpty() && records.isEmpty() && obsolete.isEmpty();
  }

  Manifest manifest() {
    return new Manifest(FORMAT, files, records, obsolete);
  }
}
