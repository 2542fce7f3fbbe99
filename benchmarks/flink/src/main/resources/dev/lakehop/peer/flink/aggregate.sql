-- Only the columns that the query needs are declared, so only they are decoded.
CREATE TABLE orders (region STRING, amount DECIMAL(12, 2), update_time TIMESTAMP_LTZ(3)) WITH (
  'connector' = 'kafka',
  'topic' = '$EVENTS',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601',
  'scan.startup.mode' = 'earliest-offset',
  'scan.bounded.mode' = 'latest-offset',
  'properties.bootstrap.servers' = '$KAFKA',
  'properties.group.id' = '$NAME',
  'properties.max.poll.records' = '20000',
  'properties.max.partition.fetch.bytes' = '8388608',
  'properties.receive.buffer.bytes' = '4194304'
);

CREATE TABLE sums (
  `minute` TIMESTAMP_LTZ(3), region STRING, revenue DECIMAL(38, 2), n BIGINT,
  PRIMARY KEY (`minute`, region) NOT ENFORCED
) WITH (
  'connector' = 'upsert-kafka',
  'topic' = '$SUMS',
  'key.format' = 'json',
  'value.format' = 'json',
  'value.json.timestamp-format.standard' = 'ISO-8601',
  'sink.delivery-guarantee' = 'exactly-once',
  'sink.transactional-id-prefix' = '$NAME',
  'properties.bootstrap.servers' = '$KAFKA',
  'properties.transaction.timeout.ms' = '600000'
);

-- A group aggregate sends updates as Lakehop does, and is the kind that mini-batch speeds up.
INSERT INTO sums
SELECT FLOOR(update_time TO MINUTE), region, SUM(amount), COUNT(*)
FROM orders
GROUP BY FLOOR(update_time TO MINUTE), region;
