// Peer access, which is granted one way at a time, from the current device.

enum { PEER_ACCESS_UNSUPPORTED = 217, PEER_ACCESS_ALREADY_ENABLED = 704 };

static bool are_peers = true;
static bool reaches_other[DEVICES];
static int copies_through_host;

static void count_copy(const Allocation* target, const Allocation* source) {
  const bool crosses = target && source && target->kind == Kind::DEVICE &&
                       source->kind == Kind::DEVICE && target->device != source->device;
  copies_through_host += crosses && !(reaches_other[0] && reaches_other[1]);
}

// For tests: a fresh host, whose cards can or cannot be peers.
API resetPeers(int possible) {
  return call([&] { are_peers = possible, reaches_other[0] = reaches_other[1] = false, copies_through_host = 0; });
}

API copiesThroughHost(int* count) { return call([&] { *count = copies_through_host; }); }

API hipDeviceCanAccessPeer(int* can, int device, int peer) {
  return call([&] {
    require(device >= 0 && device < DEVICES && peer >= 0 && peer < DEVICES, "no such device");
    *can = are_peers && device != peer;
  });
}

API hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  return call([&] {
    require(flags == 0, "flags must be 0");
    require(peer >= 0 && peer < DEVICES && peer != current_device(), "that is not another device");
    require(are_peers, "peer access is not supported", PEER_ACCESS_UNSUPPORTED);
    require(!reaches_other[current], "peer access is already enabled", PEER_ACCESS_ALREADY_ENABLED);
    reaches_other[current] = true;
  });
}
