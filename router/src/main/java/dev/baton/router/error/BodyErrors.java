package dev.baton.router.error;

/** A body that cannot be read, in the same words whether it is parsed or relayed. */
public final class BodyErrors {
  private BodyErrors() {}

  /** The {@code detail} continues the sentence, with the place and the cause. */
  public static ApiException malformed(String detail) {
    return invalidJson("The body is not valid JSON" + detail);
  }

  public static ApiException notAnObject() {
    return invalidJson("The body must be a JSON object.");
  }

  public static ApiException tooDeep(int maxDepth) {
    return invalidJson("The body nests deeper than the limit of %d levels.".formatted(maxDepth));
  }

  private static ApiException invalidJson(String message) {
    return ApiException.badRequest("invalid_json", null, message);
  }
}
