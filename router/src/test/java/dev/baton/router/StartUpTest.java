package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringApplication;

@Tag("slow")
class StartUpTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --baton.disaggregate=sometimes     | 'sometimes' is not a valid value for baton.disaggregate
          --baton.disaggregate=always        | baton.disaggregate is always, so baton.prefill-url must
          --baton.prefill-url=localhost:8100 | baton.prefill-url must look like http://host:port
          --baton.api-key=two words          | baton.api-key must be printable ASCII
          --baton.shutdown-timeout=-1s       | baton.shutdown-timeout must be from 0s to 1d
          --baton.queue-timeout=soon         | 'soon' is not a valid value for baton.queue-timeout
          --baton.gap-limit=20ms             | baton.gap-limit must be milliseconds with no unit
          --baton.pools.a.ttft-limit=500     | baton.pools.a has a limit, but there is no such pool
          --baton.max-attempts=0             | baton.max-attempts must be at least 1
          --baton.max-json-depth=0           | baton.max-json-depth must be from 1 to 400
          --baton.pod-selector=app=baton     | baton.pod-selector finds the nodes, so leave out
          --baton.ssl-certfile=cert.pem      | baton.ssl-certfile and baton.ssl-keyfile must be set together
          --baton.pool=triton                | 'triton' is not a valid value for baton.pool
          --baton.bootstrap-port=0           | baton.bootstrap-port must be from 1 to 65535
          --baton.pools.a.kind=vllm          | baton.pools.a.decode-url must list at least one
          --baton.pools.a.max-num-seqs=1     | baton.pools.a.model must name a model folder
          --baton.pools.default.kind=vllm    | a pool's name must be lower-case letters, digits
          --baton.max-model-len=8kb          | baton.max-model-len must be a whole number of tokens
          --baton.port=70000                 | baton.port must be from 0 to 65535
          """)
  void aBadSettingIsNamedInOneLine(String argument, String message) {
    assertThat(failureWith(argument)).startsWith(message).hasLineCount(1);
  }

  @Test
  void beyondLoopbackItNamesTheSecretsThatAreMissingBeforeItListens() {
    assertThat(failureWith("--baton.host=0.0.0.0", "--baton.operator-token=o"))
        .startsWith("0.0.0.0 is beyond loopback, so set BATON_API_KEY, BATON_CLUSTER_TOKEN (");
  }

  @Test
  void aTlsFileThatIsMissingOrIsNotPemIsNamed() {
    assertThat(failureWith("--baton.ssl-certfile=/absent.pem", "--baton.ssl-keyfile=/absent.key"))
        .startsWith("baton.ssl-certfile names /absent.pem, which is not a file");
    String json = Rig.MODEL.resolve("config.json").toString();
    assertThat(failureWith("--baton.ssl-certfile=" + json, "--baton.ssl-keyfile=" + json))
        .startsWith("baton.ssl-certfile and baton.ssl-keyfile must hold");
  }

  @Test
  void poolsThatCouldBeMistakenForEachOtherAreRefused() {
    assertThat(failureWith("--baton.pools.a.model=" + Rig.MODEL)).startsWith("two pools serve");
    assertThat(failureWith("--baton.pools.a-b.model=x", "--baton.pools.ab.model=y"))
        .contains("'ab' without their hyphens");
    assertThat(failureWith("--baton.pools.a.kind=vllm", "--baton.pools.a.model=x"))
        .startsWith("baton.pools.a.model is for Baton's own nodes");
  }

  @Test
  void aRouterThatNoNodeCouldEverJoinDoesNotStart() {
    assertThat(
            failureWith(
                "--baton.pools.a.model=" + Rig.MODEL,
                "--baton.pools.a.served-model-name=a",
                "--baton.cluster-token=short"))
        .startsWith("the pool a lists no node, and nodes can join only with a BATON_CLUSTER_TOKEN");
  }

  @Test
  void oneSecretCannotServeTwice() {
    assertThat(failureWith("--baton.api-key=same", "--baton.cluster-token=same"))
        .contains("must all differ")
        .doesNotContain("same");
  }

  private static String failureWith(String... settings) {
    String[] arguments =
        Stream.concat(
                Stream.of(
                    "--baton.model=" + Rig.MODEL,
                    "--baton.decode-url=" + rig.decodes.getFirst().url()),
                Stream.of(settings))
            .toArray(String[]::new);
    return RouterApplication.explain(
        catchThrowable(() -> SpringApplication.run(RouterApplication.class, arguments).close()));
  }
}
