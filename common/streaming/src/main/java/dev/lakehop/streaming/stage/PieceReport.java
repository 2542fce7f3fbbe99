package dev.lakehop.streaming.stage;

import dev.lakehop.streaming.deadletter.Reason;
import java.io.Serializable;
import java.util.Map;

/** What one task tells the driver of its piece. */
record PieceReport(int index, long read, Map<Reason, Long> deadLetters, String detail)
    implements Serializable {}
