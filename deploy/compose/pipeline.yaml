# Orders arrive as JSON lines on port 9999. Paths are relative to /pipeline in the containers.
name: shop
kafka:
  bootstrap.servers: ${KAFKA}

topics:
  orders:
    key: [order_id]
    columns:
      order_id: bigint
      region: string
      order_status: string not null
      amount: decimal(12,2)
      update_time: timestamp

ingest:
  intake:
    from: {listen: '0.0.0.0:9999', format: json}
    to: {topic: orders}

# Revenue by hour and region, updated as orders are paid.
aggregate:
  revenue:
    from: {topic: orders}
    watermark: {column: update_time, delay: 10m}
    sql: |
      SELECT window(update_time, '1 hour') AS hour, region, sum(amount) AS revenue
      FROM orders WHERE order_status = 'paid' GROUP BY 1, 2
    to: {topic: revenue}

# The latest state of each order, as a Hudi table.
write:
  store:
    from: {topic: orders}
    to: {hudi: lake/orders, order_by: update_time, partition_by: [region]}

# Each change of that table, back in Kafka.
export:
  feed:
    from: {hudi: lake/orders}
    to: {topic: order_changes}
