// The conversation about one module. LLVM starts each exchange, and answers questions until mirpipe replies.
#pragma once
#include "watch.h"
#include "llvm/IR/ValueMap.h"

namespace mirpipe {

enum Event { pipelineEvent, functionsEvent, pointEvent, endEvent, watchEvent, decisionEvent, restEvent };
enum Decision { priorityDecision = 1, evictDecision = 2, pickDecision = 4, vliwPickDecision = 8 };
enum Command { reply, failure, irQuestion, headerQuestion, accessesQuestion, namesQuestion, mirQuestion, passQuestion };

/// Which points a function stops at, and which of LLVM's passes it goes without, by their positions.
struct Route {
  unsigned id;
  /// As mirpipe knows them.
  AttributeList attributes{};
  SmallVector<int> stops{}, skips{}, watches{};
  Watch watch{};
  /// Those that are put to mirpipe.
  unsigned decisions = 0;
};

void takeRoute(Message &from, Route &route);

class Connection {
public:
  explicit Connection(StringRef address) : channel(address) {}

  Message exchange(const Message &event, Visit *visit = nullptr);
  /// Asks for the routes of all the functions that have none yet.
  void announce();
  Route &routeOf(const Function &function);
  /// Hands the function to mirpipe if it stops here. Returns whether it was edited.
  bool stopAt(int position, MachineFunction &function, const MachineModuleInfo &all);
  /// After one decision mirpipe waits for the next, which spares ringing, until it is told to rest.
  int decide(const Message &question, const MachineFunction &function);
  void rest();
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
  bool isAwaited = false;
};

/// The questions of one kind that one of LLVM's passes has about a function.
struct Inquiry {
  Connection &connection;
  const MachineFunction &function;
  Decision decision;
  unsigned id = connection.routeOf(function.getFunction()).id;
  bool isWanted = connection.routeOf(function.getFunction()).decisions & decision;

  ~Inquiry() { connection.rest(); }
  Message start() const { return Message{{decisionEvent, id, decision}}; }
  unsigned ask(const Message &question) const { return connection.decide(question, function); }
};
} // namespace mirpipe
