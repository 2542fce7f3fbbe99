package dev.lakehop.pipeline;

/** The {@code from} of an aggregate or a write. */
public record TopicInput(String topic, Since since) {}
