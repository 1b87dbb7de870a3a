<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>baton-prefill-node</artifactId>
  <description>Computes prompts and lends their blocks</description>

  <properties>
    <start-class>dev.baton.prefill.PrefillApplication</start-class>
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
      <artifactId>baton-router</artifactId>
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
