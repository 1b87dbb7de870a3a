package dev.baton.router.responses;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Ids of responses and their items. Each names the router's boot, so that a miss can be explained,
 * and an item's names its response and its place there.
 */
final class Ids {
  private static final String BOOT = UUID.randomUUID().toString().substring(0, 8);
  private static final String RESPONSE = "resp_";
  private static final Pattern ITEM = Pattern.compile("[a-z]+_([0-9a-f]{40})_(in)?([0-9]{1,9})");

  record Place(String responseId, boolean isInput, int index) {}

  private Ids() {}

  static String response(String jobId) {
    return RESPONSE + BOOT + jobId;
  }

  static String item(String kind, Place place) {
    String stem = place.responseId().substring(RESPONSE.length());
    return kind + "_" + stem + "_" + (place.isInput() ? "in" : "") + place.index();
  }

  static Optional<Place> placeOf(String itemId) {
    Matcher id = ITEM.matcher(itemId);
    return id.matches()
        ? Optional.of(
            new Place(RESPONSE + id.group(1), id.group(2) != null, Integer.parseInt(id.group(3))))
        : Optional.empty();
  }

  static boolean isFromThisBoot(String id) {
    return id.contains("_" + BOOT);
  }
}
