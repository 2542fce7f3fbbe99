<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lakehop</groupId>
    <artifactId>lakehop-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>lake-writer</artifactId>
  <description>A topic to a Hudi or Parquet table.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakehop</groupId>
      <artifactId>lakehop-lake</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lakehop</groupId>
      <artifactId>lakehop-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>2.0.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
