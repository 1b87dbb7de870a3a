package dev.baton.text.reply;

import dev.baton.text.reply.JsonMarkers.Marker;
import java.util.function.Consumer;

/**
 * The content around an answer's calls. It holds back white space and markup until it is known
 * whether a call follows them, and knows where in the text the next character falls.
 */
final class Prose {
  private final Consumer<Delta> out;

  /** Content, unless a call follows. */
  private final StringBuilder held = new StringBuilder();

  private boolean heldTag;
  private boolean heldFence;
  private boolean lineStart = true;
  private boolean inCode;
  private int braces;

  /** Whether nothing but markup has come since a call. */
  private boolean afterCall;

  /** Whether a fence or a tag that was dropped has yet to be closed. */
  private boolean owesFence;

  private boolean owesTag;

  Prose(Consumer<Delta> out) {
    this.out = out;
  }

  void accept(char next) {
    boolean isSpace = Character.isWhitespace(next);
    if (afterCall && (isSpace || ",;]}>".indexOf(next) >= 0)) {
      return;
    }
    if (isSpace || (next == '[' && (lineStart || heldTag))) { // which may open a list of calls
      held.append(next);
      lineStart |= next == '\n';
    } else {
      write(String.valueOf(next));
    }
  }

  /** A tag within a line or a code block is text, unless a call follows it. */
  void accept(Marker marker, String text) {
    if (marker == Marker.FENCE) {
      fence(text);
    } else if (marker == Marker.XML) {
      held.append(afterCall ? "" : text);
    } else {
      boolean opens = marker == Marker.OPENING;
      boolean isMarkup = afterCall || (lineStart && !inCode) || (owesTag && !opens);
      held.append(isMarkup ? "" : text);
      owesTag = opens && isMarkup;
      heldTag |= opens;
    }
  }

  void write(String text) {
    inCode ^= heldFence;
    braces = Math.max(0, braces + count(text, '{') - count(text, '}'));
    out.accept(new Delta.Content(held.append(text).toString()));
    forgetHeld();
    lineStart = false;
    afterCall = false;
  }

  boolean isAfterTag() {
    return heldTag;
  }

  boolean isAfterCall() {
    return afterCall;
  }

  boolean isAtLineStart() {
    return lineStart;
  }

  /** Whether an object here would be a word of its own, and no part of some code or other JSON. */
  boolean isApart() {
    return (lineStart || !held.isEmpty()) && !inCode && braces == 0;
  }

  /** What is held has led to a call. */
  void called() {
    owesFence |= heldFence;
    forgetHeld();
    lineStart = true;
    afterCall = true;
  }

  void finish() {
    if (!heldTag) {
      write("");
    }
  }

  private void fence(String text) {
    if (afterCall && owesFence) {
      owesFence = false;
    } else if (inCode || heldFence) {
      write(text);
      inCode = false;
    } else {
      held.append(text);
      heldFence = true;
      lineStart = true;
      afterCall = false;
    }
  }

  private void forgetHeld() {
    held.setLength(0);
    heldTag = false;
    heldFence = false;
  }

  private static int count(String text, char wanted) {
    int count = 0;
    for (int at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
      count++;
    }
    return count;
  }
}
