<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss} %-5level baton %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.baton" level="INFO"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
