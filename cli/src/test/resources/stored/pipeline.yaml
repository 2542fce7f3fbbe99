# The pipeline of the stored fixtures. StoredFormatsTest says how they are made.
name: stored
topics:
  orders:
    key: [id]
    config: {retention.ms: -1}
    columns: {id: int, amount: "decimal(12,2)", at: timestamp}
ingest:
  files: {from: {files: inbox, format: json}, to: {topic: orders}}
  socket: {from: {listen: "127.0.0.1:${PORT:-0}", format: json}, to: {topic: orders}, every: 1d}
aggregate:
  sums:
    from: {topic: orders}
    watermark: {column: at, delay: 1h}
    sql: SELECT window.start, sum(amount) AS total FROM orders GROUP BY window(at, '1 day')
    to: {topic: sums}
write:
  store: {from: {topic: orders}, to: {hudi: lake/orders, order_by: at}}
export:
  feed: {from: {hudi: lake/orders}, to: {topic: feed}}
