// A strict test double of HIP, hiprtc and hipBLAS, and of their CUDA counterparts, with two devices.
//
// - A call fails unless the device of its stream, event, module, graph or memory is current. No
//   device is current on a new thread.
// - Queued work runs only when something waits for it, so a missing wait gives wrong bytes.
// - Kernels are compiled by g++ and really run, with 64 lanes to a wavefront.
// - New memory holds NaN, and a kernel is refused another device's.
// - A copy between the devices counts as one through the host unless each has access to the other.
#include "state.h"
#include "memory.h"
#include "peers.h"
#include "streams.h"
#include "fibers.h"
#include "modules.h"
#include "compiler.h"
#include "blas.h"
#include "cuda.h"
