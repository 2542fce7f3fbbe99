package dev.lakehop.pipeline;

/** A column of a topic, or a field of a struct. */
public record Column(String name, ColumnType type, boolean nullable) {}
