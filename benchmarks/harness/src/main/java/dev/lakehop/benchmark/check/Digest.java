package dev.lakehop.benchmark.check;

/** A set of rows in short: how many, and a sum of checksums that does not depend on their order. */
public record Digest(long rows, long checksum) {}
