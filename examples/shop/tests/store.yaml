# The table keeps the newest state of an order, in whatever order its events arrive.
stage: store
batches:
  - - {order_id: 1, region: north, order_status: shipped, update_time: 2024-01-01 10:00}
  - - {order_id: 1, region: north, order_status: paid, update_time: 2024-01-01 09:00}
expect:
  - {order_id: 1, order_status: shipped}
