# Only paid orders count, and one that comes after its hour has closed is set aside.
stage: revenue
batches:
  - - {order_id: 1, region: north, order_status: paid, amount: 10.50, update_time: 2024-01-01 09:00}
    - {order_id: 2, region: north, order_status: new, amount: 99, update_time: 2024-01-01 09:10}
    - {order_id: 3, region: north, order_status: paid, amount: 2, update_time: 2024-01-01 09:20}
    - {order_id: 4, region: south, order_status: paid, amount: 7, update_time: 2024-01-01 11:00}
  - - {order_id: 5, region: north, order_status: paid, amount: 1, update_time: 2024-01-01 09:30}
expect:
  - {region: north, revenue: 12.50}
  - {region: south, revenue: 7}
dead_letters: [late]
