package dev.lakehop.writer.index;

import dev.lakehop.writer.change.Action;
import dev.lakehop.writer.change.Arrivals;
import dev.lakehop.writer.change.Ints;
import dev.lakehop.writer.files.Fanout;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Decides which of a shard's changes take effect, and brings the index up to date. The highest
 * {@code order_by} wins, and among equals the later change. Only a key's last winner is written.
 */
public final class Judge {
  /** While a batch is judged, the index has this less its place here for a key that it changes. */
  private static final int TOUCHED = -3;

  private final KeyIndex index;
  private final KeyMap keys;
  private final Placement placement;

  // One place for each key that is changed.
  private final Ints addresses = new Ints();
  private final Ints before = new Ints();
  private final Ints after = new Ints();
  private final Ints winners = new Ints();

  // One place for each put.
  private final Ints targets = new Ints();

  private final Ints remembered = new Ints();

  public Judge(KeyIndex index, Placement placement) {
    this.index = index;
    this.placement = placement;
    keys = index.keys();
  }

  /**
   * Judges all from the present heading on, and tells each put's place among the changed groups.
   */
  public Ints judge(Arrivals arrivals) {
    arrivals.preview(keys::expect);
    do {
      hear(arrivals);
    } while (arrivals.nextHeading());
    settle(arrivals.folders());
    return targets;
  }

  /** The addresses of the keys whose delete is now to be remembered, or forgotten. */
  public Ints remembered() {
    return remembered;
  }

  private void hear(Arrivals change) {
    Action action = change.action();
    UTF8String order = change.order();
    int put = targets.size();
    if (action == Action.PUT) {
      targets.add(Fanout.NOWHERE);
    }
    int address = keys.add(change.key(), order.numBytes());
    int number = keys.number(address);
    if (action != Action.ERASE
        && order.compareTo(keys.order(address)) < 0
        && (number <= TOUCHED ? after.get(TOUCHED - number) : number) != KeyMap.ABSENT) {
      return;
    }
    int place = number <= TOUCHED ? TOUCHED - number : touch(address, number);
    int newAddress = action == Action.ERASE ? address : keys.setOrder(order);
    if (newAddress != address) {
      addresses.set(place, newAddress);
      index.wasted(address);
    }
    winners.set(place, put);
    int gone = order.numBytes() == 0 ? KeyMap.ABSENT : KeyIndex.DELETED;
    after.set(place, action == Action.PUT ? change.folder() : gone);
  }

  private int touch(int address, int number) {
    int place = addresses.size();
    keys.setNumber(address, TOUCHED - place);
    addresses.add(address);
    before.add(number);
    after.add(number);
    winners.add(0);
    return place;
  }

  private void settle(List<String> folders) {
    int[] newRows = new int[folders.size()];
    for (int i = 0; i < addresses.size(); i++) {
      if (after.get(i) >= 0 && !stays(i, folders)) {
        newRows[after.get(i)]++;
      }
    }
    int[] homes = new int[folders.size()];
    int[] numbers = new int[folders.size()];
    for (int folder = 0; folder < homes.length; folder++) {
      if (newRows[folder] > 0) {
        homes[folder] = placement.forNew(folders.get(folder), newRows[folder]);
        numbers[folder] = index.numberOf(placement.changes().get(homes[folder]).group());
      }
    }
    int[] places = new int[index.groups()];
    Arrays.fill(places, -1);
    for (int i = 0; i < addresses.size(); i++) {
      int old = before.get(i);
      int now = after.get(i);
      if (old >= 0 && places[old] < 0) {
        places[old] = placement.of(index.group(old));
      }
      if (now >= 0 && stays(i, folders)) {
        placement.changes().get(places[old]).updated++;
        write(i, places[old], old);
        continue;
      }
      if (old >= 0) {
        GroupChange left = placement.changes().get(places[old]);
        (now >= 0 ? left.moved : left.deleted).add(keys.key(addresses.get(i)).toString());
      }
      if (now >= 0) {
        write(i, homes[now], numbers[now]);
      } else {
        keys.setNumber(addresses.get(i), now);
      }
      if (now == KeyMap.ABSENT) {
        index.wasted(addresses.get(i));
      }
      if (now == KeyIndex.DELETED || old == KeyIndex.DELETED) {
        remembered.add(addresses.get(i));
      }
    }
  }

  private boolean stays(int place, List<String> folders) {
    int old = before.get(place);
    return old >= 0 && index.group(old).folder().equals(folders.get(after.get(place)));
  }

  private void write(int place, int target, int group) {
    targets.set(winners.get(place), target);

    keys.setNumber(addresses.get(place), group);
  }
}
