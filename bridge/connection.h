// The conversation about one module. LLVM starts each exchange, and answers questions until mirpipe replies.
#pragma once
#include "watch.h"
#include "llvm/IR/ValueMap.h"

namespace mirpipe {

enum Event { pipelineEvent, functionEvent, pointEvent, endEvent, watchEvent };
enum Command { reply, failure, irQuestion, headerQuestion, accessesQuestion, namesQuestion, mirQuestion, passQuestion };

/// Which points a function stops at, and which of LLVM's passes it goes without, by their positions.
struct Route {
  unsigned id;
  SmallVector<int> stops{}, skips{}, watches{};
  Watch watch{};
};

void takeRoute(Message &from, Route &route);

class Connection {
public:
  explicit Connection(StringRef address) : channel(address) {}

  Message exchange(const Message &event, Visit *visit = nullptr);
  Route &routeOf(const Function &function);
  /// Hands the function to mirpipe if it stops here. Returns whether it was edited.
  bool stopAt(int position, MachineFunction &function, const MachineModuleInfo &all);
  void finish();

  Module *module = nullptr;

private:
  Ir &ir();
  void watchAt(int position, MachineFunction &function, Route &route, bool isEdited);
  static std::string describeNames(const Visit &visit);

  Channel channel;
  const MachineModuleInfo *functions = nullptr;
  std::optional<Ir> knownIr;
  ValueMap<const Function *, Route> routes;
  Listener *listener = nullptr;
  unsigned functionCount = 0;
};
} // namespace mirpipe
