<?xml version="1.0" encoding="UTF-8"?>
<!-- The lakehop command, with all four services and the embedded broker. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>lakehop</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <files>
    <file>
      <source>${root}/distribution/archive/lakehop</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${root}/distribution/bin/prepare</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
  </files>
  <fileSets>
    <fileSet>
      <directory>${root}/common/broker/target/server</directory>
      <outputDirectory>broker</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${root}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>docs/**</include>
      </includes>
    </fileSet>
  </fileSets>
  <componentDescriptors>
    <componentDescriptor>program.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
