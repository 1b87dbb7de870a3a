package dev.baton.transfer.read;

/** An open way to one peer. Closing its queue ends it, and a read fails only if that is closed. */
public record Route(String transport, ReadQueue reads) {}
