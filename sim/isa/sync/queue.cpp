#include "sim/isa/sync/queue.h"

#include <algorithm>

#include "sim/core/core.h"
#include "sim/core/kept_contents.h"
#include "sim/isa/sync/mutexes.h"

namespace ascsim {
namespace {

using abi::Position;
using State = Queue::Slot::State;

SyncEdge edge_of(abi::Route route) {
  if (route.from == Position::L0C) return {Pipe::M, Pipe::FIX};
  if (route.from == Position::L1) {
    return {Pipe::MTE1, route.to == Position::FB ? Pipe::FIX : route.to > Position::L1 ? Pipe::M : Pipe::V};
  }
  if (route.to == Position::L1) return {route.from == Position::GM ? Pipe::MTE2 : Pipe::MTE3, Pipe::MTE1};
  if (route.to > Position::L1) return {Pipe::MTE2, Pipe::M};
  if (route.from == Position::GM) return {Pipe::MTE2, Pipe::V};
  if (route.to == Position::GM) return {Pipe::V, Pipe::MTE3};
  return {Pipe::MTE2, Pipe::MTE3};
}

// How the 950 reads the positions given to EnQue and DeQue: the pipe at one end, given the other.
Pipe pipe_at(Position end, Position other) {
  if (end == Position::GM) return other == Position::VecIn ? Pipe::MTE2 : Pipe::MTE3;
  if (end == Position::VecCalc || other == Position::GM) return Pipe::V;
  return end == Position::VecIn ? Pipe::MTE2 : Pipe::MTE3;
}

}  // namespace

Queue::Queue(const ApiCall& call, abi::Route route, int32_t depth, const std::vector<abi::QueueTensor>& buffers)
    : edge_(edge_of(route)), depth_(depth) {
  auto& flags = call.state<Flags>();
  for (const abi::QueueTensor& buffer : buffers) {
    Slot& slot = slots_.emplace_back(Slot{buffer});
    if (call.chip().features.mutexes) {
      const PerPipe<bool>& pipes = call.core().kind().pipes;
      slot.mutex = pipes[edge_.from] && pipes[edge_.to] ? call.state<Mutexes>().allocate(call) : Mutexes::kIds - 1;
    } else if (depth == 0) {
      slot.forward = flags.allocate(call, edge_.from, edge_.to);
      slot.reverse = flags.allocate(call, edge_.to, edge_.from);
      flags.set(call, *slot.reverse, /*by_queue=*/true);
    }
  }
}

SyncEdge Queue::forward_edge(const ApiCall& call, const abi::Route* route) const {
  if (route == nullptr) return edge_;
  if (!call.chip().features.mutexes || std::max(route->from, route->to) >= Position::L1) return edge_of(*route);
  return {pipe_at(route->from, route->to), pipe_at(route->to, route->from)};
}

void Queue::publish(const ApiCall& call, Slot& slot, std::optional<Flag>& flag, SyncEdge edge) const {
  if (call.chip().features.mutexes) return call.state<Mutexes>().pass_through(call, edge.from, slot.mutex, false, edge);
  auto& flags = call.state<Flags>();
  if (depth_ != 0 || !flag) flag = flags.allocate(call, edge.from, edge.to);
  flags.set(call, *flag, /*by_queue=*/true, slots_.front().tensor.start.buffer);
}

void Queue::await(const ApiCall& call, Slot& slot, std::optional<Flag>& flag, SyncEdge edge) const {
  if (call.chip().features.mutexes) return call.state<Mutexes>().pass_through(call, edge.to, slot.mutex, true, edge);
  if (!flag) return;
  // As on the device, the wait is on this call's own pair, whichever one was set.
  const Flag awaited{edge.from, edge.to, flag->id};
  auto& flags = call.state<Flags>();
  flags.wait(call, awaited, /*by_queue=*/true);
  if (depth_ == 0) return;
  flags.release(awaited);
  flag.reset();
}

void Queue::report(const ApiCall& call, Fault fault) const {
  fault.code = Code::QueueMisuse;
  fault.cause = misuse_of_queue(slots_.front().tensor.start.buffer);
  call.core().report(fault);
}

void Queue::misuse(const ApiCall& call, const Slot& slot, Severity severity, std::string_view what,
                   std::string help) const {
  Fault fault{.severity = severity,
              .message = fmt::format("{}: {}", call.name(), what),
              .first = {call.core().here(Pipe::S)},
              .help = std::move(help)};
  if (slot.last_call.site != kNoSite) {
    fault.notes.push_back({fmt::format("the buffer's last call was this {}", slot.last_call.api), slot.last_call.site});
  }
  report(call, std::move(fault));
}

bool Queue::is_in_queue(const Slot& slot) const {
  return std::find(enqueued_.begin(), enqueued_.end(), &slot) != enqueued_.end();
}

void Queue::leave_queue(const Slot& slot) {
  enqueued_.erase(std::remove(enqueued_.begin(), enqueued_.end(), &slot), enqueued_.end());
}

// For a DeQue that finds nothing: the tensor whose EnQue is missing, or else the one that was handled last.
Queue::Slot& Queue::likeliest_meant() {
  const auto rank = [](const Slot& slot) { return std::pair(slot.state == State::InUse, slot.last_call.sequence); };
  return *std::max_element(slots_.begin(), slots_.end(),
                           [&](const Slot& a, const Slot& b) { return rank(a) < rank(b); });
}

void Queue::change_state(const ApiCall& call, Slot& slot, State state) {
  slot.state = state;
  slot.last_call = call.core().here(Pipe::S);
}

abi::QueueTensor Queue::allocate(const ApiCall& call) {
  for (size_t tried = 0; tried < slots_.size(); ++tried) {
    Slot& slot = slots_[next_slot_];
    next_slot_ = next_slot_ + 1 == slots_.size() ? 0 : next_slot_ + 1;
    if (slot.state != State::Free) continue;
    change_state(call, slot, State::InUse);
    slot.early_free.reset();
    await(call, slot, slot.reverse, reverse_edge());
    const Place start = call.core().memory().local(slot.tensor.start);
    const ByteRange bytes = start.range(slot.tensor.bytes);
    call.core().make_stale(start.space, bytes);
    if (slots_.size() == 1 && start.space == Space::UB) call.state<KeptContents>().watch(bytes, slot.last_call.site);
    return slot.tensor;
  }
  misuse(call, slots_[next_slot_], Severity::Error,
         fmt::format("none of the queue's {} buffers is free, so the device would spin here for ever", slots_.size()),
         "call FreeTensor on every path, or give InitBuffer more buffers");
  call.core().end_block(false);
}

bool Queue::enqueue(const ApiCall& call, Slot& slot, const abi::Route* route) {
  if (slot.state != State::InUse) {
    misuse(call, slot, Severity::Error,
           slot.state == State::Free ? "the tensor has been freed" : "the tensor is in the queue already",
           "enqueue a tensor once, between its AllocTensor and its FreeTensor");
    if (slot.state == State::Enqueued) return false;
    // The device enqueues it all the same.
    slot.early_free = slot.last_call;
  }
  // Tensors that were freed and never dequeued have been reported, and make way.
  leave_queue(slot);
  if (depth_ != 0 && std::ssize(enqueued_) >= depth_) {
    const auto was_freed = [](const Slot* waiting) { return waiting->state != State::Enqueued; };
    enqueued_.erase(std::remove_if(enqueued_.begin(), enqueued_.end(), was_freed), enqueued_.end());
  }
  if (depth_ != 0 && std::ssize(enqueued_) >= depth_) {
    misuse(call, *enqueued_.back(), Severity::Error, fmt::format("the queue is full at its depth of {}", depth_),
           "call DeQue first, or raise the queue's depth");
  }
  if (slot.state == State::InUse) change_state(call, slot, State::Enqueued);
  enqueued_.push_back(&slot);
  publish(call, slot, slot.forward, forward_edge(call, route));
  return true;
}

abi::QueueTensor Queue::dequeue(const ApiCall& call, const abi::Route* route) {
  Slot& slot = enqueued_.empty() ? likeliest_meant() : *enqueued_.front();
  dequeue(call, slot, route);
  return slot.tensor;
}

void Queue::dequeue(const ApiCall& call, Slot& slot, const abi::Route* route) {
  if (!is_in_queue(slot)) {
    misuse(call, slot, Severity::Error, "nothing has been enqueued", "call EnQue once for each DeQue");
    // As if the EnQue were there, so that its absence is not reported again as a race.
    publish(call, slot, slot.forward, forward_edge(call, route));
  }
  leave_queue(slot);
  if (slot.state == State::Enqueued) change_state(call, slot, State::InUse);
  await(call, slot, slot.forward, forward_edge(call, route));
}

void Queue::free(const ApiCall& call, Slot& slot) {
  if (slot.state == State::Free && !slot.early_free) {
    return misuse(call, slot, Severity::Error, "the tensor is free already", "free a tensor once for each AllocTensor");
  }
  if (const std::optional<Issue> early = std::exchange(slot.early_free, std::nullopt); early && slot.reverse) {
    report(call, {.message = "FreeTensor: the tensor is still in use, and is freed again later",
                  .first = {*early},
                  .notes = {{"each of the two sets a flag, and only one is ever waited for", call.core().site()}},
                  .help = "free a tensor once, after its DeQue and its last use"});
    await(call, slot, slot.reverse, reverse_edge());
  }
  if (slot.state == State::Enqueued) {
    misuse(call, slot, Severity::Warning, "the tensor is still in the queue", "call DeQue before FreeTensor");
    slot.early_free = call.core().here(Pipe::S);
  }
  change_state(call, slot, State::Free);
  publish(call, slot, slot.reverse, reverse_edge());
}

void Queue::wait_for_freed(const ApiCall& call) {
  if (call.chip().features.mutexes) return;
  for (Slot& slot : slots_) {
    if (slot.state != State::Free || !slot.reverse) continue;
    const Flag flag = *slot.reverse;
    await(call, slot, slot.reverse, reverse_edge());
    call.state<Flags>().release(flag);
    slot.reverse.reset();
  }
}

void Queue::close(const ApiCall& call) {
  wait_for_freed(call);
  for (const Slot& slot : slots_) {
    if (call.chip().features.mutexes) call.state<Mutexes>().release(slot.mutex);
    if (depth_ == 0 && slot.forward) call.state<Flags>().release(*slot.forward);
    if (slot.state == State::Free) continue;
    // A tensor that is merely kept to the end harms nobody.
    const bool enqueued = slot.state == State::Enqueued;
    report(call, {.severity = enqueued ? Severity::Warning : Severity::Note,
                  .message = enqueued ? "a tensor is enqueued and never dequeued" : "a tensor is never freed",
                  .first = {slot.last_call, std::nullopt, "last handles it here"},
                  .help = enqueued ? "call DeQue and FreeTensor on every path" : "call FreeTensor on every path"});
  }
}

Queue::Slot* Queue::slot_of(abi::LocalRef tensor) {
  const auto slot = std::find_if(slots_.begin(), slots_.end(),
                                 [&](const Slot& own) { return own.tensor.start.buffer == tensor.buffer; });
  return slot == slots_.end() ? nullptr : &*slot;
}

abi::QueueState Queue::state() const {
  const auto idle =
      std::count_if(slots_.begin(), slots_.end(), [](const Slot& slot) { return slot.state == State::Free; });
  return {static_cast<int32_t>(enqueued_.size()), static_cast<int32_t>(idle)};
}

}  // namespace ascsim
