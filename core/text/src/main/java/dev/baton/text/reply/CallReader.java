package dev.baton.text.reply;

import org.jspecify.annotations.Nullable;

/**
 * Reads the members of what may be a tool call's JSON object, a character at a time, into a {@link
 * CallDraft}. Quotes and commas between them are optional, and braces may be doubled.
 */
final class CallReader {
  private final CallDraft draft;
  private final StringBuilder key = new StringBuilder();
  private final StringBuilder json = new StringBuilder();
  private @Nullable JsonMender value;
  private int depth = 1;
  private boolean afterComma;
  private boolean afterKey;
  private boolean afterColon;
  private boolean inArguments;
  private boolean ended;

  /** Starts after the opening brace. */
  CallReader(CallDraft draft) {
    this.draft = draft;
  }

  CallDraft draft() {
    return draft;
  }

  /** Returns whether the character belongs to the object. If not, the reading has ended. */
  boolean accept(char next) {
    boolean taken = value != null ? inValue(value, next) : between(next);
    if (!taken) {
      giveUp();
    }
    return taken;
  }

  boolean hasEnded() {
    return ended;
  }

  boolean inString() {
    return value != null && value.inString();
  }

  /** A tag has come, so the model takes the object for finished. */
  void close() {
    JsonMender last = value;
    if (last != null) {
      last.close();
      pass(last);
    }
    if (value == null && key.isEmpty()) {
      draft.close();
    }
    giveUp();
  }

  /** Passes on what is held of arguments that will never be whole. */
  void giveUp() {
    if (value != null && inArguments) {
      draft.addArguments(json + value.rest(), false);
    } else if (value != null && draft.awaitsArguments(key.toString())) {
      String text = json + value.rest();
      draft.addArguments(text.equals("null") ? "{}" : text, text.equals("null"));
    }
    value = null;
    ended = true;
  }

  private boolean between(char next) {
    if (Character.isWhitespace(next) || (!afterColon && (next == '"' || next == '\''))) {
      afterKey = !key.isEmpty();
    } else if (afterColon || (afterKey && next == '{')) {
      return beginValue(next);
    } else if (Character.isLetterOrDigit(next) || next == '_' || next == '-') {
      key.append(next);
      return !afterKey && (afterComma || !draft.isWhole());
    } else if (!key.isEmpty()) {
      afterColon = next == ':' || next == '=';
      return afterColon && draft.admits(key.toString());
    } else {
      return punctuate(next);
    }
    return true;
  }

  private boolean punctuate(char next) {
    if (next == ',') {
      afterComma = true;
    } else if (next == '{' && !draft.isCall()) {
      depth++;
    } else if (next != '}') {
      return false;
    } else if (--depth == 0) {
      draft.close();
      ended = true;
    }
    return true;
  }

  private boolean beginValue(char next) {
    String name = key.toString();
    if (next == '{' && draft.awaitsName(name)) {
      endMember();
      return punctuate(next);
    }
    inArguments = next == '{' && draft.awaitsArguments(name);
    value = new JsonMender(json);
    return inValue(value, next);
  }

  private boolean inValue(JsonMender mender, char next) {
    boolean taken = mender.accept(next);
    return pass(mender) && (taken || (mender.isWhole() && between(next)));
  }

  /** Returns whether the object can still be a call. */
  private boolean pass(JsonMender mender) {
    if (inArguments) {
      draft.addArguments(json, mender.isWhole());
      json.setLength(0);
    }
    if (!mender.isWhole()) {
      return true;
    }
    boolean streamed = inArguments;
    String name = key.toString();
    String text = json.toString();
    endMember();
    if (streamed) {
      return true;
    }
    if (!draft.awaitsArguments(name)) {
      return draft.member(name, text);
    }
    if (text.equals("\"{\"")) { // a string in which the model has not escaped the quotes
      key.append(name);
      return beginValue('{') && accept('"');
    }
    draft.addEncodedArguments(text);
    return true;
  }

  private void endMember() {
    key.setLength(0);
    json.setLength(0);
    value = null;
    afterComma = false;
    afterKey = false;
    afterColon = false;
    inArguments = false;
  }
}
