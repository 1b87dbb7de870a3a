package dev.baton.text.reply;

/** Passes text on up to a tag, holding back what may be the tag or the white space before it. */
final class Passage {
  private final String tag;

  /** White space, and then the first {@link #matched} characters of the tag. */
  private final StringBuilder held = new StringBuilder();

  private int matched;

  /** The tag's first character must not come again in it. */
  Passage(String tag) {
    this.tag = tag;
  }

  /** The text that is now known to be neither. */
  String accept(char next) {
    String passed = "";
    if (matched > 0 && next != tag.charAt(matched)) {
      passed = release();
    }
    held.append(next);
    if (next == tag.charAt(matched)) {
      matched++;
    } else if (!Character.isWhitespace(next)) {
      passed += release();
    }
    return passed;
  }

  boolean atTag() {
    return matched == tag.length();
  }

  /** Gives up what is held, and starts afresh. */
  String release() {
    String text = held.toString();
    held.setLength(0);
    matched = 0;
    return text;
  }
}
