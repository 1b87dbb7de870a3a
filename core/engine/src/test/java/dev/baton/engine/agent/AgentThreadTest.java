package dev.baton.engine.agent;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AgentThreadTest {
  @Test
  void aCallThatThrowsStopsTheAgentAndIsReported() throws Exception {
    CompletableFuture<String> stopped = new CompletableFuture<>();
    CompletableFuture<Throwable> fault = new CompletableFuture<>();
    Agent agent =
        new Agent() {
          @Override
          public boolean work() {
            return false;
          }

          @Override
          public void stop(String reason) {
            stopped.complete(reason);
          }
        };
    try (AgentThread thread = new AgentThread("engine")) {
      thread.start(agent, fault::complete);
      thread.execute(() -> {
        throw new IllegalStateException("illegal address");
      });

      assertThat(fault.get(10, SECONDS)).hasMessage("illegal address");
      assertThat(stopped.getNow("")).contains("engine", "illegal address");
    }
  }
}
