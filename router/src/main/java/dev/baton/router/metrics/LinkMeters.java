package dev.baton.router.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.baton.protocol.HandoffTail;
import dev.baton.protocol.LinkStatus;
import io.micrometer.core.instrument.Tags;

/** A link's last status as meters. */
record LinkMeters(Readings readings) {
  void describe(LinkStatus link, Tags pool) {
    Tags ends = pool.and("from", link.from(), "to", link.to());
    Tags way =
        ends.and(
            "path",
            requireNonNullElse(link.path(), "none"),
            "transport",
            requireNonNullElse(link.transport(), "none"));
    readings.flag(
        "baton.link.open", "1 if a link can carry KV", ends, link.state() == LinkStatus.State.OPEN);
    readings.flag(
        "baton.link.fallback",
        "1 if a faster path was rejected or the link has failed",
        way,
        link.fallbackReason() != null);
    readings.counter("baton.link.bytes", "KV bytes that a link has moved", way, link.bytes());
    readings.gauge(
        "baton.link.bytes.per.second",
        "A link's rate while bytes were moving",
        way,
        link.gbPerSecond() * 1e9);
    readings.counter(
        "baton.link.checksum.failures",
        "Reads that failed their checksum",
        ends,
        link.checksumFailures());
    HandoffTail tail = link.handoffTail();
    readings.timer(
        "baton.link.handoff.tail",
        "From a prompt's last forward pass to its commit",
        ends,
        tail.count(),
        tail.sumSeconds());
    link.rejections().stream()
        .map(rejected -> ends.and("path", rejected.path(), "cause", rejected.cause()))
        .distinct()
        .forEach(tags ->
            readings.flag("baton.link.rejection", "1 for each path that was rejected", tags, true));
  }
}
