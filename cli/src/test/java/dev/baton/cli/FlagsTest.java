package dev.baton.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.cli.options.AccessOptions;
import dev.baton.cli.options.PoolSetting;
import dev.baton.cli.options.Properties;
import dev.baton.cli.options.RouterOptions;
import dev.baton.cli.options.Secret;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class FlagsTest {
  private static final String TINY_MODEL =
      System.getProperty("baton.root") + "/testdata/models/llama3";

  @Test
  void aFlagBeatsItsVariableWhichBeatsTheDefault() {
    Map<String, String> environment = Map.of("BATON_KV_BLOCKS", "5", "BATON_BLOCK_SIZE", "32");

    assertThat(properties(environment, "decode", "--kv-blocks", "7"))
        .contains("--baton.kv-blocks=7", "--baton.block-size=32", "--baton.port=8200")
        .noneMatch(property -> property.startsWith("--baton.max-model-len"));
  }

  @Test
  void theVariableThatKubernetesInjectsIsNotAPort() {
    assertThat(properties(Map.of("BATON_PORT", "tcp://127.0.0.1:80"), "router"))
        .contains("--baton.port=8000");
  }

  @Test
  void theChecksumsFlagAndItsVariableAgree() {
    Map<String, String> on = Map.of("BATON_CHECKSUMS", "true");
    assertThat(properties(Map.of(), "decode", "--checksums")).contains("--baton.checksums=true");
    assertThat(properties(on, "decode")).contains("--baton.checksums=true");
    assertThat(properties(on, "decode", "--checksums")).contains("--baton.checksums=true");
  }

  @Test
  void urlsMayBeRepeatedOrListed() {
    assertThat(
            properties(
                Map.of(), "router", "--decode-url", "http://a,http://b", "--decode-url=http://c"))
        .contains("--baton.decode-url=http://a,http://b,http://c");
  }

  @Test
  void poolsReachTheRouterAndTheirKeysAreNoArguments() {
    assertThat(
            properties(
                Map.of("BATON_POOL", "vllm"),
                "router",
                "--worker-api-key=hush",
                "--pools=a.pod-selector=app=x",
                "--pools=b.decode-url=http://a,http://b",
                "--pools=b.decode-url=http://c"))
        .contains(
            "--baton.pool=VLLM",
            "--baton.pools.a.pod-selector=app=x",
            "--baton.pools.b.decode-url=http://a,http://b,http://c")
        .noneMatch(property -> property.contains("hush"));
    assertThat(complaint("router", "--pools=a.worker-api-key=hush"))
        .contains("BATON_POOLS_NAME_WORKER_API_KEY")
        .doesNotContain("hush");
  }

  @Test
  void aRouterIsToldOnlyOfAModelThatWasNamed() {
    assertThat(ofRouter("router", "--pools=small-b.model=org/b"))
        .contains("--baton.pools.small-b.model=org/b")
        .noneMatch(property -> property.startsWith("--baton.model="));
    assertThat(ofRouter("router", "--model=org/a")).contains("--baton.model=org/a");
  }

  @Test
  void variablesAloneCanDescribeAPoolWithAHyphenAndItsKeyStaysOutOfTheArguments() {
    assertThat(
            PoolSetting.inVariables(
                Map.of(
                    "BATON_POOLS_QWEN_32B_MODEL", "org/q",
                    "BATON_POOLS_QWEN_32B_MAX_MODEL_LEN", "8k",
                    "BATON_POOLS_BIG_SERVED_MODEL_NAME", "big",
                    "BATON_POOLS_BIG_ONE_WORKER_API_KEY", "hush")))
        .isEqualTo(Map.of("pools.qwen-32b.model", "org/q", "pools.qwen-32b.max-model-len", "8k"));
  }

  @Test
  void aPoolsMistypedSettingIsNamed() {
    assertThat(complaint("router", "--pools=b.modle=org/b")).contains("no setting 'modle'");
    assertThat(complaint("router", "--pools=model=org/b")).contains("NAME.SETTING=VALUE");
  }

  @Test
  void theBoundsOnWaitingAndRetryingReachTheRouter() {
    assertThat(properties(Map.of("BATON_QUEUE_TIMEOUT", "2m"), "router", "--max-attempts=9"))
        .contains("--baton.queue-timeout=2m", "--baton.max-attempts=9");
  }

  @Test
  void theLatencyLimitsReachTheRouterInMilliseconds() {
    assertThat(properties(Map.of("BATON_GAP_LIMIT", "12.5"), "router", "--ttft-limit=500"))
        .contains("--baton.ttft-limit=500.0", "--baton.gap-limit=12.5");
    assertThat(properties(Map.of(), "router")).noneMatch(property -> property.contains("-limit"));
  }

  @Test
  void aLimitThatIsNoNumberOfMillisecondsIsRefusedBeforeAnythingStarts() {
    for (String limit : List.of("20ms", "1d", "0", "-5", "NaN", "1,000", "1e9")) {
      assertThat(complaint("up", "--gap-limit=" + limit))
          .contains("--gap-limit", "milliseconds with no unit", "'" + limit + "'");
    }
  }

  @Test
  void theApiKeyReachesTheRouterAsAVariableAndNeverAsAnArgument() {
    assertThat(properties(Map.of("BATON_API_KEY", "sk-1"), "router"))
        .noneMatch(property -> property.contains("sk-1"));
    RouterOptions options = CommandLine.populateCommand(new RouterOptions(), "--api-key", "sk-1");
    assertThat(Properties.of(options).arguments()).noneMatch(property -> property.contains("sk-1"));
    assertThat(options.access.secrets()).isEqualTo(Map.of("BATON_API_KEY", "sk-1"));
  }

  @Test
  void noTokenIsEverAnArgument() {
    Map<String, String> tokens =
        Map.of("BATON_OPERATOR_TOKEN", "hush-1", "BATON_CLUSTER_TOKEN", "hush-2");
    for (String role : List.of("router", "prefill", "decode")) {
      assertThat(properties(tokens, role)).noneMatch(property -> property.contains("hush"));
    }
  }

  @Test
  void anEmptyApiKeyDoesNotLeaveTheRouterOpen() {
    assertThat(complaint("up", "--api-key", "")).contains("--api-key is empty");
  }

  @Test
  void severalApiKeysReachTheRouterAsVariables() {
    String[] flags = {"--api-key", "a,b", "c", "--api-key=d", "--api-keys= e, f\n"};
    RouterOptions options = CommandLine.populateCommand(new RouterOptions(), flags);

    assertThat(options.access.secrets())
        .isEqualTo(Map.of("BATON_API_KEY", "a,b", "BATON_API_KEYS", "c,d,e,f"));
    assertThat(Properties.of(options).arguments()).noneMatch(property -> property.contains("key"));
    assertThat(complaint("up", "--api-keys=,")).contains("--api-keys is empty");
    assertThat(complaint("up", "--api-key-file=")).contains("--api-key-file names");
  }

  @Test
  void onlyTheSecretsThatAreMissingAreMade() {
    AccessOptions keyed = CommandLine.populateCommand(new AccessOptions(), "--api-keys=a,b");
    AccessOptions bare = new AccessOptions();
    Map<Secret, String> made = bare.makeMissing();

    assertThat(keyed.makeMissing()).containsOnlyKeys(Secret.OPERATOR_TOKEN);
    assertThat(made.values()).hasSize(2).doesNotHaveDuplicates();
    assertThat(bare.secrets().values()).containsExactlyInAnyOrderElementsOf(made.values());
  }

  @Test
  void tokensAreCountedAsVllmCountsThem() {
    assertThat(properties(Map.of(), "node", "--max-model-len=8K", "--max-num-batched-tokens=1.5k"))
        .contains("--baton.max-model-len=8192", "--baton.max-num-batched-tokens=1500");
    assertThat(properties(Map.of("BATON_MAX_MODEL_LEN", "auto"), "node"))
        .contains("--baton.max-model-len=");
  }

  @Test
  void aComplaintNamesTheVariableOrTheAliasThatWasUsed() {
    assertThat(complaint(Map.of("BATON_PORT", "http"), "node"))
        .contains("variable 'BATON_PORT': 'http' is not a whole number");
    assertThat(complaint(Map.of("BATON_PORT", "1"), "node", "--port=70000"))
        .contains("--port must be from 0 to 65535");
    assertThat(complaint("bench", "plot", "absent.json", "--output=x.svg")).doesNotContain("java.");
    assertThat(complaint("check", "--url=http://127.0.0.1:0"))
        .startsWith("baton: --url: got no answer")
        .doesNotContain("java.");
    assertThat(complaint("node", "--lease-term=1.5m")).contains("--lease-term", "such as 500ms");
    assertThat(complaint("serve", TINY_MODEL, "--port=0", "-dp", "0"))
        .contains("-dp must be at least 1");
  }

  @Test
  void serveNamesTheModelsLimitsAndMissingFilesWithTheFlagsThatItRefuses() {
    assertThat(
            complaint(
                "serve",
                TINY_MODEL,
                "--port=0",
                "-tp=2",
                "--max_model_len=9M",
                "--ssl-certfile=" + TINY_MODEL + "/config.json",
                "--chat-template=absent"))
        .contains(
            "4 things must change",
            "--ssl-keyfile must be set together",
            "-tp 2: tensor",
            "--chat-template names absent",
            "--max_model_len 9437184 is more than");
  }

  @Test
  void aMistypedFlagGetsASuggestion() {
    assertThat(complaint("up", "--kv-block", "4")).contains("--kv-blocks", "baton up --help");
  }

  @Test
  void flagsThatContradictEachOtherAreNamed() {
    assertThat(complaint("up", "--prefill", "0", "--disaggregate", "always"))
        .contains("--disaggregate always needs --prefill");
  }

  @Test
  void aGroupsPortsMustNotCoverThatOfItsProbes() {
    assertThat(complaint("group", "--nodes=3", "--first-port=8200"))
        .contains("ports 8200 to 8319", "--port");
  }

  @Test
  void theStagesReachANode() {
    assertThat(properties(Map.of("BATON_SPLIT", "20,10"), "decode", "--devices", "0,1"))
        .contains("--baton.devices=0,1", "--baton.split=20,10");
  }

  @Test
  void aRolesSplitIsRefusedByTheFlagsThatItCameFrom() {
    assertThat(complaint("up", "--devices", "0,1", "--decode-split", "10,10,10"))
        .contains(
            "--decode-split 10,10,10 must give one count of layers for each device of --devices 0,1");
    assertThat(complaint("pair", "--prefill-devices", "cuda:0"))
        .contains("--prefill-devices takes whole numbers");
  }

  private static List<String> properties(Map<String, String> environment, String... args) {
    CommandLine.ParseResult parsed = Baton.commandLine(environment).parseArgs(args);
    return Properties.of(parsed.subcommand().commandSpec().userObject()).arguments();
  }

  private static List<String> ofRouter(String... args) {
    Object router =
        Baton.commandLine(Map.of()).parseArgs(args).subcommand().commandSpec().userObject();
    return ((RoleCommands.Router) router).properties().arguments();
  }

  private static String complaint(String... args) {
    return complaint(Map.of(), args);
  }

  private static String complaint(Map<String, String> environment, String... args) {
    StringWriter errors = new StringWriter();
    int status = Baton.commandLine(environment).setErr(new PrintWriter(errors)).execute(args);
    assertThat(status).isNotZero();
    return errors.toString();
  }
}
