<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>baton-decode-node</artifactId>
  <description>Pulls blocks and generates</description>

  <properties>
    <baton.test.jit>4</baton.test.jit>
    <start-class>dev.baton.decode.DecodeApplication</start-class>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-node</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only orders a parallel build: the programs share lib/, and fill it in turn. -->
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-prefill-node</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
