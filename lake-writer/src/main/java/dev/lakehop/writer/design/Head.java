package dev.lakehop.writer.design;

import dev.lakehop.lake.table.TableColumns;
import dev.lakehop.streaming.topic.TopicPosition;

/** What a table says of itself: its form, and how much of its topic it holds. */
public record Head(TableColumns columns, Layout layout, TopicPosition position) {
  public Head at(TopicPosition next) {
    return new Head(columns, layout, next);
  }
}
