package dev.lakehop.writer.change;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One shard's part of a batch, in source order: first every change's heading, then the row of each
 * {@link Action#PUT}. All that it gives is valid until the next step.
 */
public final class Arrivals {
  private static final Action[] ACTIONS = Action.values();

  /** Headings, or else rows. */
  record Block(boolean headings, ByteBuffer bytes) {}

  private final PeekingIterator<Block> blocks;
  private final Map<UTF8String, Integer> folderIds = new HashMap<>();
  private final List<String> folders = new ArrayList<>();
  private ByteBuffer block = ByteBuffer.allocate(0);
  private Action action = Action.PUT;
  private @Nullable Consumer<List<UTF8String>> preview;
  private int keyAt;
  private int orderAt;
  private int folderAt;

  Arrivals(Iterator<Block> blocks) {
    this.blocks = Iterators.peekingIterator(blocks);
  }

  /** Steps to the next heading, if there is one. */
  public boolean nextHeading() {
    if (!block.hasRemaining()) {
      if (!blocks.hasNext() || !blocks.peek().headings()) {
        return false;
      }
      block = blocks.next().bytes();
      if (preview != null) {
        preview.accept(keysAhead());
      }
    }
    step();
    return true;
  }

  /** Shows the keys of the coming headings, a block at a time, before they are stepped to. */
  public void preview(Consumer<List<UTF8String>> keys) {
    preview = keys;
  }

  private List<UTF8String> keysAhead() {
    List<UTF8String> keys = new ArrayList<>();
    block.mark();
    while (block.hasRemaining()) {
      step();
      keys.add(key());
    }
    block.reset();
    return keys;
  }

  private void step() {
    action = ACTIONS[block.get()];
    keyAt = skipPart();
    orderAt = skipPart();
    if (action == Action.PUT) {
      folderAt = skipPart();
    }
  }

  public Action action() {
    return action;
  }

  public UTF8String key() {
    return part(keyAt);
  }

  /** The {@code order_by} value, as {@link Ordering} spells it. */
  public UTF8String order() {
    return part(orderAt);
  }

  /** The place of a put's folder among {@link #folders}. */
  public int folder() {
    UTF8String name = part(folderAt);
    Integer id = folderIds.get(name);
    if (id == null) {
      id = folders.size();
      folderIds.put(name.copy(), id);
      folders.add(name.toString());
    }
    return id;
  }

  /** The folders that have been asked for. */
  public List<String> folders() {
    return folders;
  }

  /** Points the view at the next put. The headings must all have been read. */
  public void nextPut(Put put) {
    if (!block.hasRemaining()) {
      block = blocks.next().bytes();
    }
    int at = skipPart();
    put.pointTo(block.array(), (long) Platform.BYTE_ARRAY_OFFSET + at, block.position() - at);
  }

  private int skipPart() {
    int length = block.getInt();
    int at = block.position();
    block.position(at + length);
    return at;
  }

  private UTF8String part(int at) {
    return UTF8String.fromBytes(block.array(), at, block.getInt(at - Integer.BYTES));
  }
}
