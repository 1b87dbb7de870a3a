package dev.baton.router.request;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.router.error.ApiException;
import dev.baton.text.schema.SchemaLimits;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.http.HttpStatus;

/**
 * The most that one request may ask for.
 *
 * @param maxBodyMib the default holds the text of a prompt of a million tokens
 * @param maxJsonDepth templates and error messages walk a value recursively
 * @param maxN the default is OpenAI's own
 * @param maxChoices prompts times {@code n}
 * @param maxHeldTokens in an answer that the router holds whole; an alternative counts as a token
 * @param maxStops every stop string and stop token is looked for after every token
 */
@ConfigurationProperties("baton")
public record Limits(
    @DefaultValue("8") int maxBodyMib,
    @DefaultValue("64") int maxJsonDepth,
    @DefaultValue("32") int maxSchemaDepth,
    @DefaultValue("128") int maxN,
    @DefaultValue("1024") int maxChoices,
    @DefaultValue("1000000") int maxHeldTokens,
    @DefaultValue("64") int maxStops,
    @DefaultValue("1024") int maxStopLength) {

  /** A value of two bytes takes a hundred once parsed. */
  private static final int VALUES_PER_MIB = 37_500;

  public Limits {
    require("max-body-mib", maxBodyMib, 1024);
    require("max-json-depth", maxJsonDepth, 400);
    require("max-schema-depth", maxSchemaDepth, SchemaLimits.MAX_DEPTH);
    require("max-n", maxN, 65_536);
    require("max-choices", maxChoices, 65_536);
    require("max-held-tokens", maxHeldTokens, Integer.MAX_VALUE);
    require("max-stops", maxStops, 4096);
    require("max-stop-length", maxStopLength, 65_536);
  }

  public int maxBodyBytes() {
    return maxBodyMib << 20;
  }

  public ApiException bodyTooLarge() {
    String message = "The body is larger than the limit of %d MiB.".formatted(maxBodyMib);
    return new ApiException(HttpStatus.CONTENT_TOO_LARGE, "body_too_large", null, message);
  }

  /** Refuses a request whose prompts times {@code n} are too many. */
  public void requireFewChoices(long choices) {
    if (choices > maxChoices) {
      throw ApiException.invalid(
          "prompt",
          "and 'n' ask for %d choices, and the limit is %d".formatted(choices, maxChoices));
    }
  }

  int maxValues() {
    return maxBodyMib * VALUES_PER_MIB;
  }

  public SchemaLimits schemas() {
    return new SchemaLimits(maxSchemaDepth, Grammar.MAX_WORDS);
  }

  private static void require(String name, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(
          "baton.%s must be from 1 to %d, not %d".formatted(name, most, value));
    }
  }
}
