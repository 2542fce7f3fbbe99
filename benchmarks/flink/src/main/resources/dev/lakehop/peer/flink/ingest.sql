CREATE TABLE inbox (
  order_id BIGINT, customer_id BIGINT, region STRING, product STRING, order_status STRING,
  quantity INT, amount DECIMAL(12, 2), update_time TIMESTAMP_LTZ(3)
) WITH (
  'connector' = 'filesystem',
  'path' = '$FILES',
  'format' = 'json',
  'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TABLE orders (order_key STRING) WITH (
  'connector' = 'kafka',
  'topic' = '$EVENTS',
  'key.format' = 'raw',
  'key.fields' = 'order_key',
  'value.format' = 'json',
  'value.fields-include' = 'EXCEPT_KEY',
  'value.json.timestamp-format.standard' = 'ISO-8601',
  'sink.delivery-guarantee' = 'exactly-once',
  'sink.transactional-id-prefix' = '$NAME',
  'properties.bootstrap.servers' = '$KAFKA',
  'properties.transaction.timeout.ms' = '600000',
  'properties.compression.type' = 'lz4',
  'properties.batch.size' = '262144',
  'properties.linger.ms' = '20'
) LIKE inbox (EXCLUDING OPTIONS);

INSERT INTO orders SELECT *, CAST(order_id AS STRING) FROM inbox;
