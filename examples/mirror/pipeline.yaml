# Keeps lake/mirror equal to any Hudi table, deletes included. Lakehop only reads the source.
name: mirror

export:
  changes:
    from: {hudi: "${SOURCE_TABLE:-../shop/lake/orders}"}
    format: debezium
    to: {topic: changes}

write:
  copy:
    from: {topic: changes}
    to: {hudi: lake/mirror}
