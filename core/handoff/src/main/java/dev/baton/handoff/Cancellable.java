package dev.baton.handoff;

/** Work under way. Any thread may cancel it, also twice or after it has ended. */
@FunctionalInterface
public interface Cancellable {
  void cancel();
}
