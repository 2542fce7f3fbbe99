<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lakehop</groupId>
    <artifactId>lakehop-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>aggregate-service</artifactId>
  <description>A streaming query over a topic.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakehop</groupId>
      <artifactId>lakehop-streaming</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lakehop</groupId>
      <artifactId>lakehop-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.4</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
