<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.baton</groupId>
    <artifactId>baton</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>baton-kv-transfer</artifactId>
  <description>Moves byte ranges between processes</description>

  <properties>
    <baton.test.jit>4</baton.test.jit>
    <errorprone.args>-Xplugin:ErrorProne -Xep:ArrayRecordComponent:OFF -XepExcludedPaths:.*/src/main/generated/.*</errorprone.args>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-tls</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.baton</groupId>
      <artifactId>baton-device</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.openucx</groupId>
      <artifactId>jucx</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- jextract's bindings of NIXL, which scripts/nixl-bindings.sh regenerates. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.build.sourceDirectory}</root>
                <root>${project.basedir}/src/main/generated</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A JVM holds JUCX or NIXL, and one GPU library. Only the slow tests load a second. -->
    <profile>
      <id>all</id>
      <properties>
        <reuseForks>false</reuseForks>
      </properties>
    </profile>
  </profiles>
</project>
