# Counts the words of lines sent to a socket, once in SQL and once on the DataFrame API.
name: words
jars: [target/word-count.jar]

ingest:
  socket:
    from: {listen: "127.0.0.1:${PORT:-9999}", format: text}
    to: {topic: lines}

aggregate:
  in_sql:
    from: {topic: lines}
    mode: complete
    sql: |
      SELECT word, count(*) AS count
      FROM (SELECT explode(split(value, ' ')) AS word FROM lines)
      GROUP BY word
    to: console
  in_java:
    from: {topic: lines}
    mode: complete
    transform: wordcount.WordCount
    to: console
