package dev.baton.transfer.peer;

import dev.baton.device.DeviceKind;

/** What an owner tells a reader who knows its secret. */
public record Greeting(DeviceKind kind, long bytes, Offer offer) {}
