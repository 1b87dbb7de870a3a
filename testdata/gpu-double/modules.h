// Modules. An image is its size in 8 bytes, and then a shared library from compiler.h.

struct Module : Object {
  const int file = memfd_create("gpu-double-module", MFD_CLOEXEC);
  void* library = nullptr;
};

struct Function : Object {
  Handle module;
  const Entry* entry;
  unsigned shared_bytes = 48 << 10;  // the most dynamic shared memory that a launch may ask for
};

API hipModuleLoadData(Handle* result, const ssize_t* image) {
  return call([&] {
    auto module = std::make_shared<Module>();
    require(write(module->file, image + 1, *image) == *image, "the image is not valid");
    module->library = dlopen(("/proc/self/fd/" + std::to_string(module->file)).c_str(), RTLD_NOW);
    require(module->library, "the image is not valid");
    *result = add(module);
  });
}

API hipModuleUnload(Handle handle) {
  return call([&] {
    auto module = own<Module>(handle);
    finish_all_work();
    dlclose(module->library), close(module->file), objects.erase(handle);
  });
}

API hipModuleGetFunction(Handle* result, Handle module, const char* name) {
  return call([&] {
    auto function = std::make_shared<Function>();
    function->module = module;
    function->entry = (Entry*)dlsym(own<Module>(module)->library, (name + std::string("_entry")).c_str());
    require(function->entry, "there is no such kernel");
    *result = add(function);
  });
}

API hipModuleLaunchKernel(Handle handle, unsigned x, unsigned y, unsigned z, unsigned threads,
                          unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                          Handle stream, void** parameters, void** extra) {
  return call([&] {
    auto function = own<Function>(handle);
    own<Module>(function->module);
    require(x > 0 && y > 0 && y < 65536 && threads > 0 && threads <= fibers::MAX_THREADS &&
                (uint64_t)x * threads < 1ul << 32,
            "the grid is not valid");
    require(shared_bytes <= function->shared_bytes, "the kernel may not have so much shared memory");
    require(z * threads_y * threads_z == 1 && !extra, "the double lacks this");
    std::vector<unsigned long> values;
    for (const char* kind = function->entry->parameters; *kind; kind++) {
      memcpy(&values.emplace_back(), *parameters++, *kind == 'p' ? sizeof(void*) : *kind);
      if (*kind == 'p' && values.back()) require_reachable((char*)values.back(), 0);
    }
    own<Stream>(stream)->give([=] { fibers::run(function->entry, values.data(), {x, y}, threads); });
  });
}
