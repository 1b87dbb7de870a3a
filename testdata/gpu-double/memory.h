// Memory. A device's is a file in memory, which another process opens through /proc.

enum class Kind { DEVICE, MAPPED, PINNED, REGISTERED };

struct Allocation {
  Kind kind;
  int device;
  size_t bytes;
  int file;
};

struct IpcHandle {
  int process, file;
  size_t bytes;
  char unused[48];
};

static std::map<const char*, Allocation, std::greater<>> allocations;
static void finish_all_work();

// Null for ordinary host memory.
static const Allocation* holding(const char* address, size_t bytes) {
  auto below = allocations.lower_bound(address);
  if (below == allocations.end() || address >= below->first + below->second.bytes) return nullptr;
  require(address + bytes <= below->first + below->second.bytes, "past the end", ILLEGAL_ADDRESS);
  return &below->second;
}

// Of what a kernel or a product is given.
static void require_reachable(const char* address, size_t bytes) {
  const Allocation* memory = holding(address, bytes);
  require(memory, "the GPU cannot reach this address", ILLEGAL_ADDRESS);
  if (memory->kind == Kind::DEVICE || memory->kind == Kind::MAPPED) require_current(memory->device);
}

static size_t free_bytes() {
  size_t left = DEVICE_BYTES;
  for (auto& [_, it] : allocations) left -= it.kind == Kind::DEVICE && it.device == current ? it.bytes : 0;
  return left;
}

static char* map_file(Kind kind, int file, size_t bytes) {
  char* address = (char*)mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  require(address != MAP_FAILED, "cannot map it");
  allocations[address] = {kind, current, bytes, file};
  return address;
}

static int allocate(char** result, size_t bytes, Kind kind) {
  return call([&] {
    current_device();
    require(bytes <= free_bytes(), "out of memory", OUT_OF_MEMORY);
    const int file = memfd_create("gpu-double", MFD_CLOEXEC);
    require(ftruncate(file, bytes) == 0, "out of memory", OUT_OF_MEMORY);
    *result = map_file(kind, file, bytes);
    memset(*result, 0xff, std::min(bytes, 16ul << 20));
  });
}

static const Allocation& starting_at(char* address, Kind kind) {
  require(allocations.count(address) && allocations[address].kind == kind, "not such memory");
  require_current(allocations[address].device);
  return allocations[address];
}

static int release(char* address, Kind kind) {
  return call([&] {
    const Allocation memory = starting_at(address, kind);
    finish_all_work();
    allocations.erase(address);
    if (kind != Kind::REGISTERED) munmap(address, memory.bytes), close(memory.file);
  });
}

API hipMalloc(char** result, size_t bytes) { return allocate(result, bytes, Kind::DEVICE); }
API hipHostMalloc(char** result, size_t bytes, unsigned) { return allocate(result, bytes, Kind::PINNED); }
API hipFree(char* address) { return release(address, Kind::DEVICE); }
API hipHostFree(char* address) { return release(address, Kind::PINNED); }
API hipHostUnregister(char* address) { return release(address, Kind::REGISTERED); }
API hipIpcCloseMemHandle(char* address) { return release(address, Kind::MAPPED); }

API hipMemGetInfo(size_t* left, size_t* total) {
  return call([&] { current_device(), *left = free_bytes(), *total = DEVICE_BYTES; });
}

API hipHostRegister(char* address, size_t bytes, unsigned) {
  return call([&] {
    require(!holding(address, 1), "it is registered already");
    allocations[address] = {Kind::REGISTERED, current_device(), bytes, -1};
  });
}

API hipIpcGetMemHandle(IpcHandle* result, char* address) {
  return call([&] {
    const Allocation& memory = starting_at(address, Kind::DEVICE);
    *result = {getpid(), memory.file, memory.bytes, {}};
  });
}

API hipIpcOpenMemHandle(char** result, IpcHandle handle, unsigned flags) {
  return call([&] {
    current_device();
    require(flags == 1, "peer access must be lazy");
    require(handle.process != getpid(), "the handle is this process's own");
    const auto path = "/proc/" + std::to_string(handle.process) + "/fd/" + std::to_string(handle.file);
    *result = map_file(Kind::MAPPED, open(path.c_str(), O_RDWR | O_CLOEXEC), handle.bytes);
  });
}
