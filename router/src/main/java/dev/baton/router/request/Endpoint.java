package dev.baton.router.request;

/** The routes that run a model. The last three generate nothing, and have further paths. */
public enum Endpoint {
  CHAT("/v1/chat/completions"),
  COMPLETIONS("/v1/completions"),
  RESPONSES("/v1/responses"),
  MESSAGES("/v1/messages"),
  EMBEDDINGS("/v1/embeddings"),
  RERANK("/v1/rerank"),
  SCORE("/v1/score");

  private final String path;

  Endpoint(String path) {
    this.path = path;
  }

  public String path() {
    return path;
  }

  public boolean generates() {
    return this != EMBEDDINGS && this != RERANK && this != SCORE;
  }
}
