package dev.baton.routing.cluster;

import java.util.List;

/** A prefill and a decode node whose fingerprints differ, by their ids. */
public record RefusedPair(String from, String to, List<String> differences) {}
