package dev.lakehop.pipeline;

import java.util.List;

/** The Spark SQL types that a column may have. */
public sealed interface ColumnType {
  /** A type with no parameters. */
  enum Scalar implements ColumnType {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ
  }

  /** {@code decimal(precision, scale)}. */
  record DecimalOf(int precision, int scale) implements ColumnType {}

  /** {@code array<element>}. */
  record ArrayOf(ColumnType element) implements ColumnType {}

  /** {@code map<key, value>}. */
  record MapOf(ColumnType key, ColumnType value) implements ColumnType {}

  /** {@code struct<name: type, ...>}. */
  record StructOf(List<Column> fields) implements ColumnType {}
}
