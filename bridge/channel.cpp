#include "channel.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace mirpipe {

void fail(const Twine &message) {
  if (std::string text = message.str(); !text.empty()) errs() << text << '\n';
  sys::RunInterruptHandlers();
  _exit(1);
}

[[noreturn]] static void failAlone(int = 0) { fail("mirpipe: error: mirpipe ended before the compile did"); }

StringRef Message::takeString() {
  size_t size = take();
  nextByte += size;
  return StringRef(bytes).substr(nextByte - size, size);
}

json::Object Message::takeJson() { return std::move(*cantFail(json::parse(takeString())).getAsObject()); }

template <typename Call> static void transfer(Call call, int file, const void *start, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = call(file, const_cast<char *>(static_cast<const char *>(start)) + done, size - done);
    if (count > 0) done += count;
    else if (count == 0 || errno != EINTR) failAlone();
  }
}

static int connectTo(StringRef path) {
  sockaddr_un name{};
  name.sun_family = AF_UNIX;
  path.str().copy(name.sun_path, sizeof name.sun_path - 1);
  int file = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(file, reinterpret_cast<sockaddr *>(&name), sizeof name) != 0) failAlone();
  return file;
}

/// Opening one end of a pipe waits for the other, unless both are open already.
static int makePipe(const std::string &path, int direction) {
  int both = mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_CLOEXEC) : -1;
  if (both < 0) fail("mirpipe: error: cannot make the pipe '" + path + "': " + strerror(errno));
  int end = open(path.c_str(), direction | O_CLOEXEC);
  close(both);
  return end;
}

// Node can wait on a named pipe in the middle of a pass, which it cannot do on a socket. So the socket only
// says where the pipes are, and then stays silent: any news from it means that mirpipe has ended.
Channel::Channel(StringRef address) {
  isInherited = !address.getAsInteger(10, lifeline);
  if (!isInherited) lifeline = connectTo(address);
  SmallString<128> temporary;
  sys::path::system_temp_directory(true, temporary);
  std::string folder = (temporary + "/mirpipe-XXXXXX").str();
  if (!mkdtemp(folder.data()))
    fail("mirpipe: error: cannot write to the temporary folder '" + temporary + "': " + strerror(errno));
  std::string line = folder + '\n';
  bell = makePipe(folder + "/bell", O_WRONLY);
  output = makePipe(folder + "/from-llvm", O_WRONLY);
  input = makePipe(folder + "/to-llvm", O_RDONLY);
#ifdef F_GETPIPE_SZ
  capacity = std::max(capacity, fcntl(output, F_GETPIPE_SZ));
#endif
  fcntl(lifeline, F_SETFL, 0);
  char receipt;
  bool isOpen = ::send(lifeline, line.data(), line.size(), MSG_NOSIGNAL) > 0 &&
                sys::RetryAfterSignal(-1, read, lifeline, &receipt, 1) == 1;
  for (const char *name : {"/bell", "/from-llvm", "/to-llvm", ""}) ::remove((folder + name).c_str());
  if (!isOpen) failAlone();
  signal(SIGIO, failAlone);
  fcntl(lifeline, F_SETFD, FD_CLOEXEC);
  fcntl(lifeline, F_SETOWN, getpid());
  fcntl(lifeline, F_SETFL, O_ASYNC);
}

Channel::~Channel() {
  fcntl(lifeline, F_SETFL, 0);
  for (int file : {bell, output, input}) close(file);
  if (!isInherited) close(lifeline);
}

void Channel::send(const Message &message, bool rings) const {
  // One write, so that mirpipe is woken once.
  uint32_t sizes[] = {uint32_t(message.words.size()), uint32_t(message.bytes.size())};
  std::string whole(reinterpret_cast<char *>(sizes), sizeof sizes);
  whole.append(reinterpret_cast<const char *>(message.words.data()), 4 * message.words.size());
  whole += message.bytes;
  // What fits in the pipe goes before the bell, so that mirpipe does not keep other compiles waiting for it.
  size_t early = rings ? std::min<size_t>(whole.size(), capacity) : 0;
  transfer(write, output, whole.data(), early);
  transfer(write, bell, "", rings);
  transfer(write, output, whole.data() + early, whole.size() - early);
}

Message Channel::receive() const {
  uint32_t sizes[2];
  transfer(read, input, sizes, sizeof sizes);
  Message message{std::vector<uint32_t>(sizes[0]), std::string(sizes[1], 0)};
  transfer(read, input, message.words.data(), 4 * message.words.size());
  transfer(read, input, message.bytes.data(), message.bytes.size());
  return message;
}

void Channel::putShared(Message &message, StringRef text) {
  auto [entry, isNew] = shared.try_emplace(text, shared.size());
  message.put(entry->second);
  if (isNew) message.putString(text);
}
} // namespace mirpipe
