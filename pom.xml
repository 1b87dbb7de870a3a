<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.springframework.boot</groupId>
    <artifactId>spring-boot-starter-parent</artifactId>
    <version>4.2.0</version>
    <relativePath/>
  </parent>

  <groupId>dev.baton</groupId>
  <artifactId>baton</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>Serves large language models with prefill and decode on separate nodes</description>

  <modules>
    <module>core/tls</module>
    <module>core/protocol</module>
    <module>core/model</module>
    <module>core/device</module>
    <module>core/engine</module>
    <module>kv-transfer</module>
    <module>core/handoff</module>
    <module>core/rpc</module>
    <module>core/text</module>
    <module>core/routing</module>
    <module>router</module>
    <module>prefill-node</module>
    <module>decode-node</module>
    <module>node</module>
    <module>bench</module>
    <module>cli</module>
    <module>integration-tests</module>
  </modules>

  <properties>
    <java.version>25</java.version>
    <baton.root>${maven.multiModuleProjectDirectory}</baton.root>
    <baton.lib>${baton.root}/target/baton/lib</baton.lib>
    <!-- The tags of the tests that only the profile 'all' runs. -->
    <baton.skipped.tags>slow|gpu</baton.skipped.tags>
    <!-- In the quick suite the optimizing compiler pays only in modules that run kernels or ciphers. -->
    <baton.test.jit>1</baton.test.jit>
    <!-- Whether the tests start enough services to repay archiving their classes. -->
    <baton.test.archives>false</baton.test.archives>
    <!-- Token ids and block tables travel in records as arrays, and FFM is how Baton reaches hardware. -->
    <errorprone.args>-Xplugin:ErrorProne -Xep:ArrayRecordComponent:OFF</errorprone.args>
    <javac.lint>-Xlint:all,-processing,-incubating,-restricted,-serial,-classfile,-path,-try</javac.lint>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.cloud</groupId>
        <artifactId>spring-cloud-dependencies</artifactId>
        <version>2026.0.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-starter-webflux</artifactId>
        <version>4.2.0</version>
        <exclusions>
          <!-- 12 MB of native code for HTTP/3, which Baton does not speak. -->
          <exclusion>
            <groupId>io.netty</groupId>
            <artifactId>netty-codec-native-quic</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
      <dependency>
        <groupId>org.openucx</groupId>
        <artifactId>jucx</artifactId>
        <version>1.18.1</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs>
            <arg>--add-modules=jdk.incubator.vector</arg>
            <arg>${javac.lint}</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -XX:TieredStopAtLevel=${baton.test.jit}</argLine>
          <runOrder>alphabetical</runOrder>
          <excludedGroups>${baton.skipped.tags}</excludedGroups>
          <systemPropertyVariables>
            <baton.root>${baton.root}</baton.root>
            <baton.test.archives>${baton.test.archives}</baton.test.archives>
            <junit.jupiter.execution.timeout.default>5m</junit.jupiter.execution.timeout.default>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <googleJavaFormat>
              <version>2.0.0</version>
            </googleJavaFormat>
            <removeUnusedImports/>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A module with a main class joins the one lib/ folder. Its jar's manifest is its class path. -->
    <profile>
      <id>program</id>
      <activation>
        <file>
          <exists>${basedir}/src/main/resources/logback.xml</exists>
        </file>
      </activation>
      <build>
        <finalName>${project.artifactId}</finalName>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <configuration>
              <outputDirectory>${baton.lib}</outputDirectory>
              <archive>
                <manifest>
                  <addClasspath>true</addClasspath>
                </manifest>
              </archive>
            </configuration>
          </plugin>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputDirectory>${baton.lib}</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>all</id>
      <properties>
        <baton.skipped.tags>no-such-tag</baton.skipped.tags>
        <baton.test.jit>4</baton.test.jit>
        <baton.test.archives>true</baton.test.archives>
      </properties>
    </profile>

    <!-- The formatter and Error Prone on all code, and NullAway on the source. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>-Werror</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.53.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.args} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=dev.baton -XepOpt:NullAway:JSpecifyMode=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone.args} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=dev.baton</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
