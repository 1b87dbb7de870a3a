// Devices, the objects that belong to them, and how a call fails.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#define API extern "C" int

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_READY = 600, ILLEGAL_ADDRESS = 700 };
constexpr int DEVICES = 2;
constexpr size_t DEVICE_BYTES = 2ul << 30;

static std::mutex lock;
static thread_local int current = -1;
static thread_local std::string last_error;
static thread_local bool ignores_switches;

static void require(bool holds, const std::string& otherwise, int status = INVALID_VALUE) {
  if (holds) return;
  last_error = otherwise;
  throw status;
}

static int current_device() {
  require(current >= 0, "no device is current", ILLEGAL_ADDRESS);
  return current;
}

static void require_current(int device) {
  if (current_device() == device) return;
  require(false, "device " + std::to_string(current) + " is current, not " + std::to_string(device),
          ILLEGAL_ADDRESS);
}

// Runs one call of the API.
template <typename Body>
static int call(Body body) {
  std::lock_guard<std::mutex> held(lock);
  try {
    body();
    return 0;
  } catch (int status) {
    return status;
  }
}

struct Object {
  const int device = current_device();
  virtual ~Object() = default;
};

// Handles are never reused, so one that was destroyed stays invalid.
using Handle = uint64_t;
static std::map<Handle, std::shared_ptr<Object>> objects;

static Handle add(std::shared_ptr<Object> object) {
  static Handle last;
  objects[++last] = object;
  return last;
}

template <typename T>
static std::shared_ptr<T> of_any_device(Handle handle) {
  auto object = objects.count(handle) ? std::dynamic_pointer_cast<T>(objects[handle]) : nullptr;
  require(object != nullptr, "the handle is not valid");
  return object;
}

template <typename T>
static std::shared_ptr<T> own(Handle handle) {
  auto object = of_any_device<T>(handle);
  require_current(object->device);
  return object;
}

template <typename T>
static int create(Handle* result) {
  return call([&] { *result = add(std::make_shared<T>()); });
}

template <typename T>
static int destroy(Handle handle) {
  return call([&] { own<T>(handle), objects.erase(handle); });
}

// For the control: as if Baton set a thread's device once, and never switched.
API ignoreSwitches(int ignores) { return call([&] { ignores_switches = ignores; }); }

extern "C" const char* hipGetErrorString(int) { return last_error.c_str(); }
API hipInit(unsigned flags) { return call([&] { require(flags == 0, "flags must be 0"); }); }
API hipRuntimeGetVersion(int* version) { return *version = 70051831, 0; }
API hipGetDeviceCount(int* count) { return *count = DEVICES, 0; }
API hipDeviceGet(int* device, int index) { return *device = index, 0; }
API hipDeviceTotalMem(size_t* bytes, int) { return *bytes = DEVICE_BYTES, 0; }
API hipDeviceGetName(char* name, int size, int n) { return snprintf(name, size, "Double %d", n), 0; }
API hipDeviceGetPCIBusId(char* id, int size, int n) { return snprintf(id, size, "0000:F%d:00.0", n), 0; }
API hipGetDevicePropertiesR0600(char* all, int) { return strcpy(all + 1160, "gfx942:xnack-"), 0; }

API hipDeviceGetAttribute(int* value, int attribute, int) {
  return call([&] { require(attribute == 63, "not the number of processors"), *value = 4; });
}

API hipGetDevice(int* device) { return *device = current, 0; }

API hipSetDevice(int device) {
  return call([&] {
    require(device >= 0 && device < DEVICES, "no such device");
    if (current < 0 || !ignores_switches) current = device;
  });
}
