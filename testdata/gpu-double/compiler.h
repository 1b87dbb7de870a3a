// hiprtc and NVRTC, by way of g++. Two lines in a source plant faults: "#pragma crash" and
// "#pragma hang".

struct Program {
  std::string source, log, image;
};

static std::string output_of(const std::string& command) {
  std::string output;
  FILE* pipe = popen(command.c_str(), "r");
  for (int c; (c = getc(pipe)) != EOF;) output += c;
  pclose(pipe);
  return output;
}

// Puts ptx.h in the place of ptx.cu, and gives each kernel an Entry.
static std::string for_host(std::string source) {
  constexpr auto NONE = std::string::npos;
  if (size_t ptx = source.find("#line 1 \"ptx.cu\""); ptx != NONE) {
    source.replace(ptx, source.find("#line", ptx + 1) - ptx, "#include \"ptx.h\"\n");
  }
  std::string entries;
  for (size_t at = 0; (at = source.find("__global__ void", at)) != NONE;) {
    at += strlen("__global__ void");
    if (source.compare(at, 9, " __launch") == 0) at = source.find(')', at) + 1;
    entries += "\nENTRY(" + source.substr(at, source.find('(', at) - at) + ")";
  }
  return source + entries + "\n";
}

static int compile(Program* program, const std::string& flags) {
  if (program->source.find("#pragma crash") != std::string::npos) *(volatile int*)8 = 0;
  if (program->source.find("#pragma hang") != std::string::npos) sleep(600);
  std::string folder = output_of("mktemp -d");
  folder.pop_back();
  FILE* file = fopen((folder + "/kernels.cpp").c_str(), "w");
  fputs(for_host(program->source).c_str(), file), fclose(file);
  program->log = output_of("cd '" + folder + "' && g++ -std=c++17 -O1 -w -shared -fPIC " + flags +
                           " -fno-strict-aliasing -fno-gnu-unique -Wl,-Bsymbolic -I '" FOLDER
                           "' -include kernel.h kernels.cpp -o kernels.so 2>&1");
  const auto code = output_of("cat '" + folder + "/kernels.so' 2>/dev/null; rm -r '" + folder + "'");
  const size_t bytes = code.size();
  program->image = std::string((const char*)&bytes, sizeof bytes) + code;
  return code.empty() ? 6 : 0;
}

API hiprtcCreateProgram(Program** result, const char* source, const char*, int, void*, void*) {
  return *result = new Program{source, "", ""}, 0;
}

API hiprtcCompileProgram(Program* program, int, const char** options) {
  return strcmp(options[0], "--offload-arch=gfx942:xnack-") ? INVALID_VALUE : compile(program, "-D__HIP__");
}

API hiprtcGetProgramLogSize(Program* it, size_t* bytes) { return *bytes = it->log.size(), 0; }
API hiprtcGetProgramLog(Program* it, char* log) { return it->log.copy(log, it->log.size()), 0; }
API hiprtcGetCodeSize(Program* it, size_t* bytes) { return *bytes = it->image.size(), 0; }
API hiprtcGetCode(Program* it, char* code) { return it->image.copy(code, it->image.size()), 0; }
API hiprtcDestroyProgram(Program** it) { return delete *it, 0; }
extern "C" const char* hiprtcGetErrorString(int) { return "the compiler failed"; }
