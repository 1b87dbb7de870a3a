package dev.baton.router.splice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.router.error.ApiException;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Jackson is the oracle: it too keeps the last of two members with one name. */
class MembersTest {
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final List<String> NAMES =
      List.of("a", "b", "drop", "dr\\u006fp", "set", "é\\\"", "");
  private static final List<String> SCALARS =
      List.of("null", "true", "-1.5e+3", "\"\"", "\"\\\\\"", "\"\\\"}],\\\\\\\"\"", "\"日本\"");

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void aChangedObjectIsWhatAParserWouldHaveMade() {
    for (int i = 0; i < 3000; i++) {
      String body = object(3);
      assertThat(JSON.readTree(changed(body))).as(body).isEqualTo(expected(body));
    }
  }

  @Test
  void damageIsRefusedHereOrByTheWorkerAndNeverChangesTheMeaning() {
    for (int i = 0; i < 6000; i++) {
      StringBuilder body = new StringBuilder(object(2));
      body.setCharAt(random.nextInt(body.length()), "\"\\{}[],: x".charAt(random.nextInt(10)));
      JsonNode sent;
      try {
        sent = JSON.readTree(changed(body.toString()));
      } catch (ApiException | JacksonException e) {
        assertThatThrownBy(() -> expected(body.toString()))
            .as("%s", body)
            .isInstanceOf(JacksonException.class);
        continue;
      }
      assertThat(sent.has("drop")).as("%s", body).isFalse();
      assertThat(sent.get("set").intValue()).isEqualTo(1);
    }
  }

  @Test
  void aByteOrderMarkIsDroppedAndDeepNestingIsRefused() {
    assertThat(changed("\uFEFF {\"a\": 1}\r\n")).isEqualTo("{\"a\": 1,\"set\":1}");
    assertThat(changed("{\"a\":" + "[".repeat(7) + "]".repeat(7) + "}")).isNotEmpty();
    assertThatThrownBy(() -> changed("{\"a\":" + "[".repeat(8) + "]".repeat(8) + "}"))
        .hasMessageContaining("8 levels");
  }

  private static String changed(String body) {
    return Members.of(Unpooled.wrappedBuffer(body.getBytes(UTF_8)), 8)
        .without("drop"::equals)
        .with("set", "1")
        .toString();
  }

  private static JsonNode expected(String body) {
    return JSON.readTree(body).asObject().put("set", 1).without("drop");
  }

  private String object(int depth) {
    return items("{", () -> '"' + pick(NAMES) + '"' + space() + ":" + space() + value(depth), "}");
  }

  private String value(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(4)) {
      case 2 -> object(depth - 1);
      case 3 -> items("[", () -> value(depth - 1), "]");
      default -> pick(SCALARS);
    };
  }

  private String items(String open, Supplier<String> item, String close) {
    return Stream.generate(() -> space() + item.get() + space())
        .limit(random.nextInt(5))
        .collect(Collectors.joining(",", open, close));
  }

  private String space() {
    return pick(List.of("", "", " ", "\r\n\t"));
  }

  private String pick(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }
}
