// NVIDIA's driver, NVRTC and cuBLASLt, in terms of the rest.

#define SAME(cuda, hip) extern "C" decltype(hip) cuda __attribute__((alias(#hip)));
SAME(cuInit, hipInit)
SAME(cuDeviceGetCount, hipGetDeviceCount)
SAME(cuDeviceGet, hipDeviceGet)
SAME(cuDeviceGetName, hipDeviceGetName)
SAME(cuDeviceGetPCIBusId, hipDeviceGetPCIBusId)
SAME(cuDeviceCanAccessPeer, hipDeviceCanAccessPeer)
SAME(cuDeviceTotalMem_v2, hipDeviceTotalMem)
SAME(cuMemGetInfo_v2, hipMemGetInfo)
SAME(cuMemAlloc_v2, hipMalloc)
SAME(cuMemFree_v2, hipFree)
SAME(cuMemFreeHost, hipHostFree)
SAME(cuMemHostRegister_v2, hipHostRegister)
SAME(cuMemHostUnregister, hipHostUnregister)
SAME(cuIpcGetMemHandle, hipIpcGetMemHandle)
SAME(cuIpcOpenMemHandle_v2, hipIpcOpenMemHandle)
SAME(cuIpcCloseMemHandle, hipIpcCloseMemHandle)
SAME(cuStreamCreate, hipStreamCreateWithFlags)
SAME(cuStreamQuery, hipStreamQuery)
SAME(cuStreamDestroy_v2, hipStreamDestroy)
SAME(cuEventCreate, hipEventCreateWithFlags)
SAME(cuEventRecord, hipEventRecord)
SAME(cuEventQuery, hipEventQuery)
SAME(cuStreamWaitEvent, hipStreamWaitEvent)
SAME(cuEventDestroy_v2, hipEventDestroy)
SAME(cuStreamBeginCapture_v2, hipStreamBeginCapture)
SAME(cuStreamEndCapture, hipStreamEndCapture)
SAME(cuGraphDestroy, hipGraphDestroy)
SAME(cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags)
SAME(cuGraphLaunch, hipGraphLaunch)
SAME(cuGraphExecDestroy, hipGraphExecDestroy)
SAME(cuModuleLoadData, hipModuleLoadData)
SAME(cuModuleGetFunction, hipModuleGetFunction)
SAME(cuModuleUnload, hipModuleUnload)
SAME(cuLaunchKernel, hipModuleLaunchKernel)
SAME(nvrtcCreateProgram, hiprtcCreateProgram)
SAME(nvrtcGetProgramLogSize, hiprtcGetProgramLogSize)
SAME(nvrtcGetProgramLog, hiprtcGetProgramLog)
SAME(nvrtcGetCUBINSize, hiprtcGetCodeSize)
SAME(nvrtcGetCUBIN, hiprtcGetCode)
SAME(nvrtcDestroyProgram, hiprtcDestroyProgram)
SAME(nvrtcGetErrorString, hiprtcGetErrorString)
SAME(cublasLtCreate, hipblasCreate)
SAME(cublasLtDestroy, hipblasDestroy)
SAME(cublasLtGetStatusString, hipGetErrorString)

constexpr Handle FIRST_CONTEXT = 1ul << 40;

API cuDriverGetVersion(int* version) { return *version = 13000, 0; }
API cuGetErrorString(int status, const char** text) { return *text = hipGetErrorString(status), 0; }
API cuDevicePrimaryCtxRetain(Handle* context, int device) { return *context = FIRST_CONTEXT + device, 0; }
API cuDevicePrimaryCtxRelease_v2(int) { return 0; }
API cuCtxSetCurrent(Handle it) { return it < FIRST_CONTEXT ? INVALID_VALUE : hipSetDevice(it - FIRST_CONTEXT); }
API cuCtxEnablePeerAccess(Handle it, unsigned flags) {
  return it < FIRST_CONTEXT ? INVALID_VALUE : hipDeviceEnablePeerAccess(it - FIRST_CONTEXT, flags);
}
API cuMemAllocHost_v2(char** result, size_t bytes) { return hipHostMalloc(result, bytes, 0); }

API cuMemcpyAsync(char* target, const char* source, size_t bytes, Handle stream) {
  return hipMemcpyAsync(target, source, bytes, 4, stream);
}

// Four processors, of compute capability 8.0: ptx.h imitates none of Hopper's own instructions.
API cuDeviceGetAttribute(int* value, int attribute, int) {
  *value = attribute == 16 ? 4 : attribute == 75 ? 8 : 0;
  return attribute == 16 || attribute == 75 || attribute == 76 ? 0 : INVALID_VALUE;
}

struct LaunchConfig {
  unsigned x, y, z, threads, threads_y, threads_z, shared_bytes;
  Handle stream;
  const int* attribute;  // its id, padding, its value
  unsigned attributes;
};

// A kernel that may overlap the one before it need not do so.
API cuLaunchKernelEx(const LaunchConfig* it, Handle function, void** parameters, void** extra) {
  if (it->attributes != 1 || it->attribute[0] != 6 || it->attribute[2] != 1) return INVALID_VALUE;
  return hipModuleLaunchKernel(function, it->x, it->y, it->z, it->threads, it->threads_y, it->threads_z,
                               it->shared_bytes, it->stream, parameters, extra);
}

API cuFuncSetAttribute(Handle function, int attribute, unsigned bytes) {
  return call([&] {
    require(attribute == 8 && bytes <= MAX_SHARED_BYTES, "the double lacks this");
    own<Function>(function)->shared_bytes = bytes;
  });
}

API cuTensorMapEncodeTiled() { return INVALID_VALUE; }

API nvrtcCompileProgram(Program* program, int, const char** options) {
  return !strstr(options[0], "--gpu-architecture=sm_") ? INVALID_VALUE : compile(program, "");
}

struct Description : Object {
  std::map<int, int> attributes;
  Matrix layout;
};

API cublasLtMatmulPreferenceCreate(Handle* result) { return create<Description>(result); }
API cublasLtMatmulPreferenceDestroy(Handle it) { return destroy<Description>(it); }
SAME(cublasLtMatmulDescDestroy, cublasLtMatmulPreferenceDestroy)
SAME(cublasLtMatrixLayoutDestroy, cublasLtMatmulPreferenceDestroy)

API cublasLtMatmulDescCreate(Handle* result, int sums, int scales) {
  return sums == 68 && scales == F32 ? create<Description>(result) : INVALID_VALUE;
}

API cublasLtMatmulDescSetAttribute(Handle it, int attribute, const int* value, size_t) {
  return call([&] { own<Description>(it)->attributes[attribute] = *value; });
}
SAME(cublasLtMatmulPreferenceSetAttribute, cublasLtMatmulDescSetAttribute)

API cublasLtMatrixLayoutCreate(Handle* result, int type, long rows, long columns, long stride) {
  return call([&] {
    *result = add(std::make_shared<Description>());
    own<Description>(*result)->layout = {nullptr, type, (int)rows, (int)columns, (int)stride};
  });
}

API cublasLtMatmulAlgoGetHeuristic(Handle blas, Handle, Handle, Handle, Handle, Handle, Handle, int,
                                   void*, int* found) {
  return call([&] { own<Blas>(blas), *found = 1; });
}

API cublasLtMatmulAlgoConfigGetAttribute(void*, int, int* parts, size_t, size_t*) { return *parts = 1, 0; }

API cublasLtMatmul(Handle blas, Handle operation, float* alpha, char* a, Handle a_layout, char* b,
                   Handle b_layout, float* beta, char* c, Handle, char* d, Handle d_layout, void*,
                   char* workspace, size_t workspace_bytes, Handle stream) {
  return call([&] {
    own<Blas>(blas), require_reachable(workspace, workspace_bytes);
    require(own<Description>(operation)->attributes[3] == 1 && c == d, "the double lacks this");
    const auto matrix = [](char* address, Handle layout) {
      Matrix it = own<Description>(layout)->layout;
      return it.address = address, it;
    };
    multiply(stream, *alpha, matrix(a, a_layout), matrix(b, b_layout), *beta, matrix(d, d_layout));
  });
}
