package dev.baton.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.cli.options.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslationTest {
  @TempDir private Path scratch;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          m --max_model_len=8k --gpu-memory 0.5                  | --max-model-len=8k --gpu-memory-utilization=0.5
          m --served-model-name a b --api-key k1 k2 --port 1     | --served-model-name=a --served-model-name=b --api-key=k1 --api-key=k2 --port=1
          m --api-key stale --port 1 --api-key fresh --port 2    | --api-key=fresh --port=2
          --trust-remote-code -O3 -tp 1 m --max-model-len -1     | --max-model-len=-1
          vllm serve --model m -dp 4 --num-gpu-blocks-override 9 | --nodes=4 --kv-blocks=9
          m -pp 3 --no-enable-lora --cuda-graph-sizes 1 2 4      | --devices=0,1,2
          m -pp=1 -dp=2 -cc.pass_config.fuse=True -q None        | --nodes=2
          m -sc {"method":"ngram","num_speculative_tokens":3}    | --speculate=ngram
          m --speculative_config.model a/b_c --spec-method eagle3 | --speculate=a/b_c
          m -sc null --port 1                                    | --port=1
          m --prefill 2 --checksums --gap_limit 20 --seed -1     | --prefill=2 --checksums --gap-limit=20
          """)
  void vllmsFormsBecomeBatonsFlags(String line, String flags) {
    Translation translation = of(Map.of(), line.split(" ", -1));

    assertThat(translation.refusals()).isEmpty();
    assertThat(String.join(" ", translation.arguments())).isEqualTo("--model=m " + flags);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          m --no-enable-prefix-caching       | --no-enable-prefix-caching: the prefix cache is always on
          m --hf-overrides.rope_theta 1      | --hf-overrides.rope_theta 1: make the change in config.json
          m --ssl-cert-reqs 2                | --ssl-cert-reqs 2: the router serves
          m --generation-config ./folder     | --generation-config ./folder: put the values
          m --enable-prefix-caching=false    | --enable-prefix-caching false: it takes no value
          m --no-such-thing                  | --no-such-thing: Baton does not know
          m --admin-token hush               | --admin-token: Baton does not know
          m -sc {"method":"mtp"}             | -sc {"method":"mtp"}: Baton has no method mtp
          m -sc {method:ngram}               | -sc {method:ngram}: it takes JSON
          m -sc.model d -sc.revision v2      | -sc.model d: a drafter has only a method and a model. Leave out revision
          m -dp 2 -pp 2                      | -dp 2: with -pp, every node would take the same GPUs
          m -pp 0                            | -pp 0: it must be from 1 to 16
          m --max_model_len 8,192            | --max_model_len 8,192: it must be a whole number of tokens
          m --api-key                        | --api-key: it needs a value
          m --api-keys hush more             | --api-keys: it takes one value
          m --port 1 2                       | a word follows the model and belongs to no flag: 2
          --api-key hush m                   | name the model, before any flag
          """)
  void whatCannotBeHonouredIsNamedAsItWasTyped(String line, String refusal) {
    assertThat(of(Map.of(), line.split(" ", -1)).refusals())
        .singleElement()
        .asString()
        .startsWith(refusal);
  }

  @Test
  void allRefusalsComeAtOnce() {
    String line = "m -tp 8 --port http --enforce-eager -q fp8 --block-size=1 --config absent.yaml";

    assertThat(of(Map.of("VLLM_USE_MODELSCOPE", "True"), line.split(" ", -1)).refusals())
        .extracting(refusal -> refusal.split("[:,]", 2)[0])
        .containsExactly(
            "--config names absent.yaml",
            "VLLM_USE_MODELSCOPE=True",
            "-tp 8",
            "--port http",
            "-q fp8",
            "--block-size 1");
  }

  @Test
  void whatChangesNothingIsListed() {
    assertThat(
            of(Map.of("VLLM_USE_V1", "1"), "m", "--enforce_eager", "-O", "3", "--seed=1").notes())
        .extracting(note -> note.split(":", 2)[0])
        .containsExactly("VLLM_USE_V1", "--enforce_eager, -O", "--seed");
  }

  @Test
  void vllmsKeyCountsUnlessAnotherIsGiven() {
    Map<String, String> vllms = Map.of("VLLM_API_KEY", "theirs");
    Translation both = of(Map.of("VLLM_API_KEY", "theirs", "BATON_API_KEY", "ours"), "m");

    assertThat(of(vllms, "m").arguments()).containsOnly("--model=m", "--api-key=theirs");
    assertThat(of(vllms, "m", "--api-key=k").arguments()).containsOnly("--model=m", "--api-key=k");
    assertThat(both.arguments()).containsOnly("--model=m");
    assertThat(both.notes()).containsExactly("VLLM_API_KEY: BATON_API_KEY takes its place");
  }

  @Test
  void aTemplateOnTheLineGoesIntoAFile() throws IOException {
    String flag = of(Map.of(), "m", "--chat-template", "{{ messages }}").arguments().getLast();

    assertThat(Path.of(flag.substring("--chat-template=".length()))).hasContent("{{ messages }}");
  }

  @Test
  void theLineOverridesItsConfigFile() throws IOException {
    String config =
        config(
            """
            \uFEFFmodel: from-file\r
            port: 1
            served_model_name: [1.10, b]
            api-key: [stale]
            enable-lora: false
            no-enable-prefix-caching: true
            speculative-config:
              method: ngram
            """);
    Translation line =
        of(Map.of(), "m", "--api-key", "fresh", "--config", config, "--enable-prefix-caching");

    assertThat(line.refusals()).isEmpty();
    assertThat(String.join(" ", line.arguments()))
        .isEqualTo(
            "--model=m --port=1 --served-model-name=1.10 --served-model-name=b --api-key=fresh --speculate=ngram");
    assertThat(line.spellings()).containsEntry("--port", "serve.yaml's port");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          enable-prefix-caching: no | serve.yaml's enable-prefix-caching: the prefix cache is always on
          api-key:                  | serve.yaml's api-key: it is empty
          api-key: []               | serve.yaml's api-key: it needs a value
          api-key: "hush            | which is not YAML at line 1
          `# nothing`               | which holds no setting
          --port 1                  | which must have 'flag: value' at line 1
          a: &a {b: *a}             | which must have 'flag: value' at line 1
          """)
  void aFaultInTheFileIsNamed(String text, String refusal) throws IOException {
    assertThat(of(Map.of(), "m", "--config=" + config(text)).refusals())
        .singleElement()
        .asString()
        .contains(refusal)
        .doesNotContain("hush");
  }

  private String config(String text) throws IOException {
    return Files.writeString(scratch.resolve("serve.yaml"), text).toString();
  }

  private static Translation of(Map<String, String> environment, String... words) {
    return new Translation(List.of(words), new Variables(environment));
  }
}
