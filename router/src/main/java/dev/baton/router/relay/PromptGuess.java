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
      List.of("model", "cache_salt", "extra_key", "lora_path", "tools", "system", "instructions");

  static PromptGuess of(Endpoint endpoint, Members body) {
    if (!endpoint.generates()) {
      return new PromptGuess(PromptHashes.NONE, tokensIn(body.source().readableBytes()));
    }
    ByteBuf prompt =
        body.raw(
            switch (endpoint) {
              case COMPLETIONS -> "prompt";
              case RESPONSES -> "input";
              default -> "messages";
            });
    int bytes = prompt.readableBytes();
    CRC32C root = new CRC32C();
    for (String name : ROOTS) {
      ByteBuf value = body.raw(name);
      if (value.isReadable()) {
        root.update(value.nioBuffer());
        bytes += value.readableBytes();
      }
    }
    return new PromptGuess(
        PromptHashes.ofText(root.getValue(), prompt.nioBuffer()), tokensIn(bytes));
  }

  private static int tokensIn(int bytes) {
    return bytes / PromptHashes.BYTES_PER_TOKEN + 1;
  }
}
