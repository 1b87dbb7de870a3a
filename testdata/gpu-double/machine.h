// What the double and a compiled kernel know of each other.

constexpr unsigned WAVEFRONT = 64;

struct Index {
  unsigned x, y;
};

// What a lane shows to its wavefront.
struct Mail {
  unsigned words[6];
};

struct Machine {
  Index thread, group, threads, groups;
  void (*barrier)();
  // Returns each lane's mail once all have stopped. That of a lane that took no part is NaN.
  const Mail* (*exchange)(Mail mine);
};

struct Entry {
  const char* parameters;  // for each, 'p' or its size
  void (*run)(Machine* machine, const unsigned long* arguments);
};

// A group's dynamic shared memory, as on the least of NVIDIA's cards that Baton runs on.
constexpr unsigned MAX_SHARED_BYTES = 99 << 10;
