package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import dev.baton.protocol.Adjustments;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.Limits;
import dev.baton.router.request.SamplingDefaults;
import dev.baton.text.ChatTemplate;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sampling defaults in a model's folder. JSON here has single quotes. */
class GenerationConfigTest {
  private static final String ALL =
      "'do_sample':false,'temperature':0.6,'top_k':20,'top_p':0.9,'min_p':0.1,"
          + "'repetition_penalty':1.1,'presence_penalty':0.5,'frequency_penalty':0.25";
  private static final int CONTEXT = 100;

  @TempDir Path folder;

  @Test
  void theyApplyWhereARequestIsSilentOrNull() throws IOException {
    assertThat(order(ALL, Endpoint.COMPLETIONS, ",'top_k':null").sampling())
        .isEqualTo(
            new Sampling(
                0.6f, 20, 0.9f, 7, 0, new Adjustments(0.5f, 0.25f, 1.1f, Map.of(), 0.1f, 0)));
  }

  @Test
  void aRequestsNeutralValuesWin() throws IOException {
    String neutral =
        ",'temperature':1,'top_k':-1,'top_p':1,'min_p':0,"
            + "'repetition_penalty':1,'presence_penalty':0,'frequency_penalty':0";

    assertThat(order(ALL, Endpoint.CHAT, neutral).sampling())
        .isEqualTo(new Sampling(1, 0, 1, 7, 0));
  }

  @Test
  void maxNewTokensIsAChatsDefaultAndNoLimit() throws IOException {
    assertThat(order("'max_new_tokens':5", Endpoint.CHAT, "").maxTokens()).isEqualTo(5);
    assertThat(order("'max_new_tokens':5", Endpoint.CHAT, ",'max_tokens':9").maxTokens())
        .isEqualTo(9);
    assertThat(order("'max_new_tokens':5", Endpoint.COMPLETIONS, "").maxTokens()).isEqualTo(16);
    Generation tooMany = order("'max_new_tokens':2048", Endpoint.CHAT, "");
    assertThat(tooMany.maxTokens()).isEqualTo(CONTEXT - tooMany.promptLength());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'top_k':0,'temperature':null,'max_new_tokens':null | 1   | 0
          'top_k':-1,'max_length':20,'typical_p':0.2         | 1   | 0
          'top_k':50.0,'temperature':'0.5'                   | 0.5 | 50
          'top_k':'40','max_new_tokens':'64'                 | 1   | 40
          'top_k':20,'temperature':0                         | 0   | 0
          'temperature':1e-06                                | 0   | 0
          """)
  void valuesAreReadAsFilesSpellThem(String config, float temperature, int topK)
      throws IOException {
    Sampling sampling = order(config, Endpoint.CHAT, "").sampling();

    assertThat(sampling.temperature()).isEqualTo(temperature);
    assertThat(sampling.topK()).isEqualTo(topK);
  }

  @ParameterizedTest
  @CsvSource({
    "temperature,\"warm\"",
    "temperature,NaN",
    "top_p,95",
    "top_k,0.5",
    "top_k,true",
    "repetition_penalty,0",
    "max_new_tokens,0"
  })
  void aValueThatNoRequestMayHaveIsNamedWithTheCure(String key, String value) throws IOException {
    write("'%s':%s".formatted(key, value));

    assertThatThrownBy(() -> SamplingDefaults.read(SamplingDefaults.Source.AUTO, folder))
        .isInstanceOf(ModelException.class)
        .hasMessageContainingAll("generation_config.json", key, "--generation-config vllm");
    assertThat(SamplingDefaults.read(SamplingDefaults.Source.VLLM, folder))
        .isSameAs(SamplingDefaults.NONE);
  }

  @ParameterizedTest
  @CsvSource({"AUTO,1", "VLLM,0"})
  @Tag("slow")
  void aRouterTakesThemFromItsModelUnlessToldNotTo(String source, int topK) throws IOException {
    for (String file : List.of("config.json", "tokenizer.json", "tokenizer_config.json")) {
      Files.copy(Rig.MODEL.resolve(file), folder.resolve(file));
    }
    write("'do_sample':true,'top_k':1,'temperature':0.6");
    try (Rig rig = Rig.own("--baton.model=" + folder, "--baton.generation-config=" + source)) {
      rig.script(Scripts.says(rig.spell("ok")));
      rig.complete("");

      assertThat(rig.takeOrders().getFirst().generation().sampling().topK()).isEqualTo(topK);
    }
  }

  private Generation order(String config, Endpoint endpoint, String fields) throws IOException {
    write(config);
    SamplingDefaults defaults = SamplingDefaults.read(SamplingDefaults.Source.AUTO, folder);
    Limits limits = new Limits(16, 64, 32, 1, 1, 1, 1, 1);
    String body =
        "{'prompt':'Hi','messages':[{'role':'user','content':'Hi'}],'seed':7" + fields + "}";
    byte[] json = body.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    ModelFolder folder = ModelFolder.open(Rig.MODEL);
    try (ServedModel model =
        new ServedModel(List.of("m"), limits, folder, defaults, ChatTemplate.of(folder))) {
      ApiRequest request =
          endpoint == Endpoint.CHAT
              ? model.parser().parseChat(json)
              : model.parser().parseCompletion(json);
      return model.prepare("r", request, CONTEXT).choices().getFirst();
    }
  }

  private void write(String config) throws IOException {
    Files.writeString(
        folder.resolve("generation_config.json"), "{" + config.replace('\'', '"') + "}");
  }
}
