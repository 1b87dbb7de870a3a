package dev.baton.router.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the APIs for conversations each spell in their own way. The other fields, such as those of
 * sampling, have the same names in all of them, and are read from the body.
 *
 * @param param what an error calls the messages
 * @param response what an answer without calls must match
 * @param topLogprobs null for no log-probabilities
 * @param continues whether the answer goes on from the last message, and is no new one
 */
public record ChatRequest(
    Endpoint endpoint,
    Field body,
    String param,
    List<Message> messages,
    ToolUse toolUse,
    Structure.@Nullable Schema response,
    @Nullable Integer topLogprobs,
    boolean continues) {}
