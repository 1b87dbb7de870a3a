package dev.baton.router.answer;

import dev.baton.text.Characters;
import java.io.StringWriter;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** Closes a call's arguments that were cut short, for the APIs that carry them as an object. */
public final class PartialJson {
  private PartialJson() {}

  /** Keeps each value that is complete, as Anthropic's clients do with a stream. */
  public static String object(String text) {
    StringWriter closed = new StringWriter();
    try (JsonParser in = JsonMapper.shared().createParser(text);
        JsonGenerator out = JsonMapper.shared().createGenerator(closed)) {
      copyObject(in, out);
    } catch (JacksonException _) {
      // The text ends here, and closing the generator has closed what was open.
    }
    return closed.getBuffer().isEmpty() ? "{}" : Characters.wellFormed(closed.toString());
  }

  public static boolean isWhole(String text) {
    try {
      return JsonMapper.shared().readTree(text).isObject();
    } catch (JacksonException _) {
      return false;
    }
  }

  private static void copyObject(JsonParser in, JsonGenerator out) {
    if (in.nextToken() != JsonToken.START_OBJECT) {
      return;
    }
    out.writeStartObject();
    while (!in.streamReadContext().inRoot()) {
      boolean named = in.nextToken() == JsonToken.PROPERTY_NAME;
      if (named) {
        String name = in.currentName();
        in.nextToken();
        in.finishToken();
        out.writeName(name);
      }
      in.finishToken();
      out.copyCurrentEventExact(in);
    }
  }
}
