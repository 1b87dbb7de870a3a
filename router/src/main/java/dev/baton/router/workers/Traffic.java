package dev.baton.router.workers;

/** Transfers of KV. A link's share of a worker's may hold a fraction of one. */
record Traffic(double count, double seconds, double bytes) {
  static final Traffic NONE = new Traffic(0, 0, 0);

  Traffic plus(Traffic other) {
    return new Traffic(count + other.count, seconds + other.seconds, bytes + other.bytes);
  }

  Traffic times(double factor) {
    return new Traffic(count * factor, seconds * factor, bytes * factor);
  }

  double gbPerSecond() {
    return seconds > 0 ? bytes / seconds / 1e9 : 0;
  }

  double meanSeconds() {
    return count > 0 ? seconds / count : 0;
  }
}
