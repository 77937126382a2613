// What `mirpipe exec` has every clang, llc and lld load. It needs nothing of LLVM's, so it loads into any
// version. It tells mirpipe which program this is, and loads the bridge that mirpipe names.
// src/exec/intercept.ts is the other end.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <string>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace {
int server;

[[noreturn]] void fail(const std::string &message = "mirpipe: error: mirpipe ended before the compile did") {
  fprintf(stderr, "%s\n", message.c_str());
  _exit(1);
}

std::string receive() {
  std::string text;
  for (char letter;;) {
    ssize_t count = read(server, &letter, 1);
    if (count == 1 && letter == 0) return text;
    if (count == 1) text += letter;
    else if (count == 0 || errno != EINTR) fail();
  }
}

std::string resolved(const char *path) {
  char *real = realpath(path, nullptr);
  return real ? real : "";
}

std::string version() {
  unsigned parts[3];
  auto get = reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  if (!get) return "";
  get(parts, parts + 1, parts + 2);
  return std::to_string(parts[0]) + '.' + std::to_string(parts[1]) + '.' + std::to_string(parts[2]);
}

/// mirpipe may look at the output before the build goes on and moves it.
void leave() {
  shutdown(server, SHUT_WR);
  if (std::string error = receive(); !error.empty()) fail(error);
}

__attribute__((constructor)) void enter(int count, char **args) {
  const char *path = getenv("MIRPIPE_EXEC");
  if (!path) return;
  sockaddr_un name{};
  name.sun_family = AF_UNIX;
  strncpy(name.sun_path, path, sizeof name.sun_path - 1);
  server = socket(AF_UNIX, SOCK_STREAM, 0);
  fcntl(server, F_SETFD, FD_CLOEXEC);
  if (connect(server, reinterpret_cast<sockaddr *>(&name), sizeof name) != 0) fail();

  std::string fields, program = resolved("/proc/self/exe");
  auto put = [&](const std::string &field) { fields += field + '\0'; };
  put(program.empty() ? resolved(args[0]) : program), put(version()), put(resolved(".")), put(std::to_string(count));
  for (int index = 0; index < count; index++) put(args[index]);
  for (char **variable = environ; *variable; variable++) put(*variable);
  fields = std::to_string(fields.size()) + '\0' + fields;
  for (size_t done = 0; done < fields.size();) {
    ssize_t sent = send(server, fields.data() + done, fields.size() - done, MSG_NOSIGNAL);
    if (sent > 0) done += sent;
    else if (errno != EINTR) fail();
  }

  if (std::string error = receive(); !error.empty()) fail(error);
  std::string bridge = receive(), address = receive();
  if (bridge.empty()) return;
  setenv("MIRPIPE_BRIDGE", address.c_str(), 1);
  if (!dlopen(bridge.c_str(), RTLD_NOW)) fail(std::string("mirpipe: error: cannot load the bridge: ") + dlerror());
  atexit(leave);
}
} // namespace

/// lld loads only what has this. It is LLVM's `PassPluginLibraryInfo`, whose version went up with LLVM 22.
struct PluginInfo {
  unsigned apiVersion;
  const char *name, *version;
  void (*registerCallbacks)(void *);
  void *beforeCodeGen;
};
extern "C" PluginInfo llvmGetPassPluginInfo() {
  return {strtol(version().c_str(), nullptr, 10) >= 22 ? 2U : 1U, "mirpipe", "", [](void *) {}, nullptr};
}
