package dev.baton.transfer;

import java.util.Map;

/**
 * What a transfer says of itself.
 *
 * @param userOptions the {@code UCX_} variables that the process was started with, which win
 */
public record TransferStatus(
    Provider provider, SignalUse signals, Map<String, String> userOptions) {}
