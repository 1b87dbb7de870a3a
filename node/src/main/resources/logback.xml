<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss} %-5level ${baton.command:-node} %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.baton" level="INFO"/>
  <!-- A node says in one line why it cannot start. These would add pages to that. -->
  <logger name="org.springframework.boot.SpringApplication" level="OFF"/>
  <logger name="org.springframework.boot.diagnostics" level="OFF"/>
  <logger name="org.springframework.boot.web.server.reactive.context" level="ERROR"/>
  <!-- A node reports a failed call to its peer itself, in one line. -->
  <logger name="reactor.netty.http.client.HttpClientConnect" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
