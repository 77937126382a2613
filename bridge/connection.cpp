#include "connection.h"
#include "llvm/MC/MCInstrInfo.h"

namespace mirpipe {

/// Made at the first function, since passes on the whole module add globals before that.
Ir &Connection::ir() { return knownIr ? *knownIr : knownIr.emplace(*module); }

Message Connection::exchange(const Message &event, Visit *visit) {
  channel.send(event, /*rings=*/!isAwaited);
  for (;;) {
    Message asked = channel.receive(), answer;
    switch (asked.take()) {
    case reply: return asked;
    case irQuestion: {
      StringRef kind = asked.takeString();
      answer.putString(ir().answer(kind, asked.takeString()));
      break;
    }
    case headerQuestion: answer.putJson(visit->describe(asked.takeString())); break;
    case accessesQuestion: visit->putAccesses(answer); break;
    case namesQuestion: answer.putString(describeNames(*visit)); break;
    case mirQuestion:
      answer.putString(printed([&](raw_ostream &out) {
        asked.take() ? printMIR(out, *module) : printFunction(out, *functions, visit->function);
      }));
      break;
    case passQuestion: answer.put(Pass::lookupPassInfo(asked.takeString()) != nullptr); break;
    default: fail(asked.takeString());
    }
    channel.send(answer);
  }
}

/// What each number in a message stands for, so that mirpipe can check its tables: a line for each kind.
std::string Connection::describeNames(const Visit &visit) {
  const TargetRegisterInfo &registers = visit.registerInfo;
  return printed([&](raw_ostream &out) {
    for (unsigned id = 0; id < visit.instrInfo.getNumOpcodes(); id++)
      out << visit.instrInfo.getName(id) << '/' << visit.instrInfo.get(id).getNumOperands() << ' ';
    out << "\nnoreg ";
    for (unsigned id = 1; id < registers.getNumRegs(); id++) out << registers.getName(id) << ' ';
    out << '\n';
    for (const TargetRegisterClass *regClass : registers.regclasses())
      out << registers.getRegClassName(regClass) << ' ';
    out << '\n';
    for (unsigned id = 1; id < registers.getNumSubRegIndices(); id++) out << registers.getSubRegIndexName(id) << ' ';
    out << '\n';
    for (auto [flag, name] : visit.instrInfo.getSerializableMachineMemOperandTargetFlags())
      out << unsigned(flag) << '/' << name << ' ';
  });
}

void takeRoute(Message &from, Route &route) {
  for (SmallVector<int> *positions : {&route.stops, &route.skips, &route.watches}) {
    positions->resize(from.take());
    for (int &position : *positions) position = from.take();
  }
  route.decisions = from.take();
}

void Connection::announce() {
  SmallVector<const Function *> unknown;
  for (const Function &function : *module)
    if (!function.isDeclarationForLinker() && !routes.count(&function)) unknown.push_back(&function);
  Message event;
  event.put(functionsEvent, unknown.size());
  for (const Function *function : unknown) {
    event.putString(function->hasName() ? function->getName() : StringRef("__unnamed_" + utostr(functionCount)));
    event.putString(Ir::signatureOf(*function));
    event.put(function->size(), function->getInstructionCount());
    routes[function] = Route{functionCount++, function->getAttributes()};
  }
  Message answer = exchange(event);
  for (const Function *function : unknown) takeRoute(answer, routes[function]);
}

Route &Connection::routeOf(const Function &function) {
  if (!routes.count(&function)) announce();
  return routes[&function];
}

bool Connection::stopAt(int position, MachineFunction &function, const MachineModuleInfo &all) {
  Route &route = routeOf(function.getFunction());
  bool isWatched = is_contained(route.watches, position);
  if (listener) listener->subject = route.watch.wantsRemarks ? &function.getFunction() : nullptr;
  if (!(isWatched || is_contained(route.stops, position)) || function.empty()) return false;
  // A question about an earlier pass on IR may have numbered the module too soon.
  if (!std::exchange(functions, &all)) knownIr.reset();
  if (isWatched) watchAt(position, function, route, false);
  if (!is_contained(route.stops, position)) return false;
  Visit visit{function, ir(), channel};
  Message event;
  event.put(pointEvent, route.id, position);
  // Passes on IR may have added attributes since the function was announced.
  AttributeList attributes = function.getFunction().getAttributes();
  event.putString(std::exchange(route.attributes, attributes) == attributes ? ""
                                                                            : Ir::signatureOf(function.getFunction()));
  visit.putFunction(event);
  Message edits = exchange(event, &visit);
  takeRoute(edits, route);
  if (!edits.take()) return false;
  visit.apply(edits);
  if (isWatched) watchAt(position, function, route, true);
  return true;
}

void Connection::watchAt(int position, MachineFunction &function, Route &route, bool isEdited) {
  if (!route.watch.look(function) && !isEdited && (!listener || listener->remarks.empty())) return;
  Visit visit{function, ir(), channel};
  Message event;
  event.put(watchEvent, route.id, position);
  event.putJson(listener ? std::exchange(listener->remarks, {}) : json::Array());
  route.watch.put(event, visit);
  Message answer = exchange(event);
  takeRoute(answer, route);
  route.watch.wantsRemarks = answer.take();
  if (!route.watch.wantsRemarks) return;
  if (!listener) {
    (listener = new Listener)->inner = module->getContext().getDiagnosticHandler();
    module->getContext().setDiagnosticHandler(std::unique_ptr<Listener>(listener));
  }
  listener->subject = &function.getFunction();
}

int Connection::decide(const Message &question, const MachineFunction &function) {
  Visit visit{const_cast<MachineFunction &>(function), ir(), channel};
  int answer = exchange(question, &visit).take();
  return isAwaited = true, answer;
}

void Connection::rest() {
  if (isAwaited) exchange(Message{{restEvent}});
  isAwaited = false;
}

void Connection::finish() {
  Message event;
  event.put(endEvent);
  exchange(event);
  routes.clear(), knownIr.reset();
}
} // namespace mirpipe
