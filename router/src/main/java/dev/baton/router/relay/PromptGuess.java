package dev.baton.router.relay;

import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import dev.baton.routing.index.PromptHashes;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.zip.CRC32C;

/** What routing is told of a prompt that the router never tokenizes. */
record PromptGuess(PromptHashes hashes, int tokens) {
  /** They change the tokens or the KV of all that follows. */
  private static final List<String> ROOTS =
      List.of("model", "cache_salt", "extra_key", "lora_path", "tools");

  static PromptGuess of(Endpoint endpoint, Members body) {
    ByteBuf prompt = body.raw(endpoint == Endpoint.CHAT ? "messages" : "prompt");
    CRC32C root = new CRC32C();
    ROOTS.stream()
        .map(body::raw)
        .filter(ByteBuf::isReadable)
        .forEach(value -> root.update(value.nioBuffer()));
    int tokens =
        (prompt.readableBytes() + body.raw("tools").readableBytes()) / PromptHashes.BYTES_PER_TOKEN
            + 1;
    return new PromptGuess(PromptHashes.ofText(root.getValue(), prompt.nioBuffer()), tokens);
  }
}
