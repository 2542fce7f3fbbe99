package dev.lakehop.streaming.topic;

import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.DeadLetter;
import dev.lakehop.streaming.deadletter.DeadLetters;
import dev.lakehop.streaming.kafka.PartitionScan;
import dev.lakehop.streaming.ledger.Json;
import dev.lakehop.streaming.ledger.KeptOpen;
import dev.lakehop.streaming.ledger.Lease;
import dev.lakehop.streaming.stage.Cursor;
import dev.lakehop.streaming.stage.PieceReader;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads some partitions' ranges in one task, with consumers that are kept between batches. */
record TopicPieces(Lease lease, String topic, TopicRange range, RecordDecoder.Factory decoders)
    implements PieceReader<List<Integer>> {
  private static final KeptOpen<PartitionScan> SCANS = KeptOpen.create();

  /** What the decoders of one task reported, by partition. */
  record Reports(Map<Integer, String> byPartition) {}

  @Override
  public Cursor open(List<Integer> partitions, DeadLetters deadLetters) {
    return new PartitionsCursor(partitions.iterator(), deadLetters);
  }

  @Override
  public Retry retry() {
    RecordDecoder decoder = decoders.open(RecordDecoder.Factory.REPLAY);
    TopicRecord view = new TopicRecord();
    return letter -> decoder.decode(view.set(letter));
  }

  private final class PartitionsCursor implements Cursor {
    private final Iterator<Integer> partitions;
    private final DeadLetters deadLetters;
    private final Map<Integer, String> reports = new HashMap<>();
    private final TopicRecord view = new TopicRecord();
    private @Nullable Open open;
    private long read;

    private record Open(
        int partition,
        long end,
        KeptOpen.Loan<PartitionScan> loan,
        PartitionScan scan,
        RecordDecoder decoder) {}

    PartitionsCursor(Iterator<Integer> partitions, DeadLetters deadLetters) {
      this.partitions = partitions;
      this.deadLetters = deadLetters;
    }

    @Override
    public @Nullable InternalRow next() {
      while (open != null || partitions.hasNext()) {
        Open current = open != null ? open : start(partitions.next());
        ConsumerRecord<ByteBuffer, ByteBuffer> record = current.scan().next(current.end());
        if (record == null) {
          reports.put(current.partition(), current.decoder().report());
          current.loan().keep();
          open = null;
        } else {
          InternalRow row = decode(record, current.decoder());
          if (row != null) {
            return row;
          }
        }
      }
      return null;
    }

    private Open start(int partition) {
      RecordDecoder decoder = decoders.open(partition);
      KeptOpen.Loan<PartitionScan> loan = SCANS.borrow(lease, topic + "/" + partition);
      PartitionScan scan = loan.get(() -> new PartitionScan(lease.kafka(), topic, partition));
      Open started = new Open(partition, range.to().get(partition), loan, scan, decoder);
      open = started;
      scan.seek(range.from().get(partition));
      return started;
    }

    private @Nullable InternalRow decode(
        ConsumerRecord<ByteBuffer, ByteBuffer> record, RecordDecoder decoder) {
      read++;
      try {
        return decoder.decode(
            view.set(record.key(), record.value(), record.offset(), record.timestamp()));
      } catch (BadRecord cause) {
        String origin = topic + "/" + record.partition() + "@" + record.offset();
        deadLetters.add(
            DeadLetter.of(
                cause, origin, view.key(), view.value(), String.valueOf(record.timestamp())));
        return null;
      }
    }

    @Override
    public long read() {
      return read;
    }

    @Override
    public String report() {
      return Json.write(new Reports(reports));
    }

    @Override
    public void close() {
      if (open != null) {
        open.loan().close();
      }
    }
  }
}
