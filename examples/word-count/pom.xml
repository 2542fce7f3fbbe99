<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lakehop</groupId>
    <artifactId>lakehop-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>word-count</artifactId>
  <description>An aggregate's query as a class of your own.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lakehop</groupId>
      <artifactId>aggregate-service</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>word-count</finalName>
  </build>
</project>
