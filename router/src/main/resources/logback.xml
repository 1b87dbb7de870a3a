<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss} %level router %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.baton" level="INFO"/>

  <!-- The main method reports a failed start in one line. -->
  <logger name="org.springframework.boot.SpringApplication" level="OFF"/>
  <logger name="org.springframework.boot.diagnostics" level="OFF"/>
  <logger name="org.springframework.boot.web.server.reactive.context" level="ERROR"/>

  <!-- It warns if this host's name has no address, which the router does not need. -->
  <logger name="org.springframework.cloud.commons.util.InetUtils" level="ERROR"/>

  <!-- The router reports a failed call to a node itself, with the attempt that it ended. -->
  <logger name="reactor.netty.http.client.HttpClientConnect" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
