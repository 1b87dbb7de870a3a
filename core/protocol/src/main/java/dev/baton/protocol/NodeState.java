package dev.baton.protocol;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whether a node takes work. When several apply, it reports the last of them. */
public enum NodeState {
  READY,
  /** It refuses new orders until it is uncordoned, and goes on with those that it has. */
  CORDONED,
  /**
   * It refuses new orders, and exits once it has no sequence and no lease. There is no way back.
   */
  DRAINING,
  /** Its engine has failed or is stuck in a pass, so none of its streams will go on. */
  FAULTY;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
