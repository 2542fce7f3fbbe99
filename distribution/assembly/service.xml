<?xml version="1.0" encoding="UTF-8"?>
<!-- One service and its own jars. They are compressed already, so the archive is a plain tar. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>service</id>
  <formats>
    <format>tar</format>
  </formats>
  <files>
    <file>
      <source>${root}/distribution/archive/service</source>
      <outputDirectory>bin</outputDirectory>
      <destName>${project.artifactId}</destName>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>src/main/resources/META-INF/services/dev.lakehop.streaming.stage.Service</source>
      <outputDirectory>lib</outputDirectory>
      <destName>main-class</destName>
    </file>
  </files>
  <componentDescriptors>
    <componentDescriptor>program.xml</componentDescriptor>
  </componentDescriptors>
</assembly>
