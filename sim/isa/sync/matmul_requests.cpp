// Requests from vector cores to the Matmul server on their cube core, and its replies (O89 to O91).
#include "sim/isa/sync/matmul_requests.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "ascsim/abi/copies.h"
#include "ascsim/abi/matmul.h"
#include "sim/core/core.h"
#include "sim/isa/sync/flags.h"

namespace ascsim {
namespace {

// Of the system workspace, for each vector core. Inputs fill it from the start, and a result lies at its end.
constexpr int64_t kStagingBytes = 256 << 10;

void signal_request_token(const ApiCall& call, Pipe pipe, Token token) {
  SyncOp op(SyncKind::CrossCore, pipe);
  op.step.from = op.step.to = pipe;
  op.signal(std::move(token));
  call.core().issue(std::move(op));
}

void await_request_token(const ApiCall& call, Pipe pipe, Token token) {
  SyncOp op(SyncKind::CrossCore, pipe);
  op.step.from = op.step.to = pipe;
  op.wait_for(std::move(token));
  call.core().issue(std::move(op));
}

Token signalled_on(const ApiCall& call, Pipe pipe) {
  Token token = call.core().device().tokens.make();
  signal_request_token(call, pipe, token);
  return token;
}

struct MatmulRequest {
  Core::PinnedCall call{};
  Token posted{};  // null for the last, by which a client goes
  Token before_result{};
  std::vector<std::byte> bytes{};
  std::function<void(const ApiCall&)> action{};  // which the server runs without the library
};

// The k-th wait takes the k-th reply, whichever is issued first.
class MatmulReplies {
 public:
  Token next(TokenPool& pool, bool is_reply) {
    if (!open_.empty() && replies_lead_ != is_reply) {
      Token token = std::move(open_.front());
      open_.pop_front();
      return token;
    }
    replies_lead_ = is_reply;
    return open_.emplace_back(pool.make());
  }

 private:
  std::deque<Token> open_;
  bool replies_lead_ = false;
};

struct MatmulLink {
  std::deque<MatmulRequest> requests;
  std::map<uint32_t, MatmulReplies> replies;  // by object
  bool has_gone = false;
};

struct MatmulLinks final : BlockState {
  std::map<BlockId, MatmulLink> of_client;
};

MatmulLink& link_with(const ApiCall& call, BlockId client) {
  return call.core().pass().shared_states.get<MatmulLinks>().of_client[client];
}

BlockId client_block(const ApiCall& call, uint32_t sub_block) {
  const Placement& placement = call.core().pass().placement;
  return placement.vector_block(placement.launch_block_of(call.core().block()), sub_block);
}

class MatmulClient final : public BlockState {
 public:
  uint32_t objects = 0;
  uintptr_t workspace = 0;
  bool through_ssbuffer = false;
  SiteId registration = kNoSite;
  Token before_result;

  void post(const ApiCall& call, MatmulRequest request, Pipe behind) {
    request.call = {call.name(), call.core().site()};
    request.posted = signalled_on(call, behind);
    if (!request.action) request.before_result = std::exchange(before_result, nullptr);
    link_with(call, call.core().block()).requests.push_back(std::move(request));
  }

  // A place is written again only once the server has read it.
  uintptr_t place_input(const ApiCall& call, uint32_t place, int64_t bytes) {
    ByteRange& taken = inputs_[place];
    if (taken.size() >= bytes) {
      const Token read = call.core().device().tokens.make();
      post(call, {.action = [read](const ApiCall& server) { signal_request_token(server, Pipe::MTE2, read); }},
           Pipe::S);
      await_request_token(call, Pipe::MTE3, read);
    } else {
      taken = {inputs_end_, inputs_end_ + bytes};
      inputs_end_ = taken.end;
    }
    return staging(call) + taken.begin;
  }

  uintptr_t place_result(const ApiCall& call, int64_t bytes) {
    result_bytes_ = std::max(result_bytes_, bytes);
    return staging(call) + kStagingBytes - bytes;
  }

  void explain_stuck(const SyncStep& wait, Fault& deadlock) const override {
    if (std::string_view(wait.issue.api).starts_with("WaitIterate")) {
      deadlock.help =
          "each wait needs an asynchronous call of its own, with waitIterateAll or waitIterateBatch set to true";
    }
  }

 private:
  uintptr_t staging(const ApiCall& call) const {
    if (inputs_end_ + result_bytes_ > kStagingBytes) {
      call.unsupported(fmt::format("more than {} KiB of Matmul's inputs and results in UB", kStagingBytes >> 10));
    }
    if (!call.require(workspace != 0,
                      "a tensor in UB passes through the system workspace, and REGIST_MATMUL_OBJ was given none")) {
      call.core().end_block(false);
    }
    return workspace + call.core().id() * kStagingBytes;
  }

  std::map<uint32_t, ByteRange> inputs_;
  int64_t inputs_end_ = 0;
  int64_t result_bytes_ = 0;
};

struct MatmulServer final : BlockState {
  uint32_t last_client = 1;

  // The clients take turns. Empty if none has a request yet, and `is_over` if none ever will.
  std::optional<uint32_t> next_client(const ApiCall& call, int32_t from, bool& is_over) {
    const Placement& placement = call.core().pass().placement;
    is_over = true;
    for (uint32_t turn = 1; turn <= placement.mix.vector; ++turn) {
      const uint32_t client = (last_client + turn) % placement.mix.vector;
      if (from != abi::matmul::kAnyClient && std::cmp_not_equal(from, client)) continue;
      const BlockId block = client_block(call, client);
      MatmulLink& link = link_with(call, block);
      if (!link.has_gone && !link.requests.empty() && !link.requests.front().posted) {
        link.requests.pop_front();
        link.has_gone = true;
      }
      if (link.has_gone) continue;
      if (!link.requests.empty() && link.requests.front().posted->ready()) return last_client = client;
      const CoreId core = placement.owner_of(call.core().id(), client == 0 ? Space::FirstUB : Space::SecondUB);
      is_over = is_over && !call.core().device().core(placement, core).has_block();
    }
    return std::nullopt;
  }
};

int64_t whole_blocks_of(uint32_t bytes) { return (int64_t{bytes} + kBlockBytes - 1) / kBlockBytes; }

}  // namespace

bool has_matmul_server(const ApiCall& call) { return call.state<MatmulClient>().objects != 0; }

void request_copy_into_l1(const ApiCall& call, std::function<void()> copy) {
  const auto action = [copy = std::move(copy)](const ApiCall& server) {
    issue_flag_pair(server, Pipe::MTE1, Pipe::MTE2);
    server.barrier(Pipe::MTE2);
    copy();
    issue_flag_pair(server, Pipe::MTE2, Pipe::MTE1);
  };
  call.state<MatmulClient>().post(call, {.action = action}, Pipe::MTE3);
}

void check_flag_is_not_matmuls(const ApiCall& call, uint32_t id) {
  const auto& client = call.state<MatmulClient>();
  if (client.through_ssbuffer || id >= 2 * client.objects) return;
  call.core().report(
      {.code = Code::FlagMisuse,
       .severity = Severity::Warning,
       .message = fmt::format("{}: on the device, Matmul uses cross-core flag {} too", call.name(), id),
       .first = {call.core().here(Pipe::S)},
       .notes = {{fmt::format("its objects take the ids 0 to {} here", 2 * client.objects - 1), client.registration}},
       .help = fmt::format("use an id from {} up", 2 * client.objects),
       .cause = {fmt::format("cross-core flag {} is misused", id)}});
}

void abi::matmul::connect(uint32_t objects, uintptr_t workspace, bool through_ssbuffer) {
  const ApiCall call("REGIST_MATMUL_OBJ");
  auto& client = call.state<MatmulClient>();
  client.objects = objects;
  client.workspace = workspace;
  client.through_ssbuffer = through_ssbuffer;
  client.registration = call.core().site();
}

// A block that is dropped unwinds when it no longer runs.
void abi::matmul::disconnect() {
  if (running.core == nullptr) return;
  const ApiCall call("REGIST_MATMUL_OBJ");
  link_with(call, call.core().block()).requests.emplace_back();
}

void abi::matmul::post(const void* request, uint32_t bytes, PipeName behind) {
  const ApiCall call("Matmul");
  if (call.core().pass().placement.mix.cube == 0) {
    call.fault(Code::Deadlock, Severity::Error, "it is a request to a cube core, and this kernel's type launches none",
               "declare a mixed type");
    call.core().end_block(false);
  }
  auto& client = call.state<MatmulClient>();
  // The scalar unit writes the request in UB, and MTE3 copies it out.
  if (!client.through_ssbuffer) {
    issue_flag_pair(call, Pipe::S, Pipe::MTE3);
    call.barrier(Pipe::MTE3);
  }
  const auto* first = static_cast<const std::byte*>(request);
  client.post(call, {.bytes = {first, first + bytes}}, pipe_named(call, behind).value_or(Pipe::S));
}

void abi::matmul::hold_result_behind(PipeName pipe) {
  const ApiCall call("Matmul");
  call.state<MatmulClient>().before_result = signalled_on(call, pipe_named(call, pipe).value_or(Pipe::S));
}

void abi::matmul::await_reply(uint32_t object, PipeName pipe, bool holds_copies_out) {
  const ApiCall call("Matmul");
  const Token token = link_with(call, call.core().block()).replies[object].next(call.core().device().tokens, false);
  await_request_token(call, pipe_named(call, pipe).value_or(Pipe::S), token);
  if (holds_copies_out) await_request_token(call, Pipe::MTE3, token);
  call.core().linger();
}

uintptr_t abi::matmul::stage_input(uint32_t place, LocalRef tensor, uint32_t bytes) {
  const ApiCall call("Matmul");
  const uintptr_t to = call.state<MatmulClient>().place_input(call, place, whole_blocks_of(bytes) * kBlockBytes);
  issue_flag_pair(call, Pipe::V, Pipe::MTE3);
  copy_blocks({CopyPath::UbToGm, {to, 0}, tensor}, {1, whole_blocks_of(bytes)});
  return to;
}

uintptr_t abi::matmul::stage_result(uint32_t bytes) {
  const ApiCall call("Matmul");
  return call.state<MatmulClient>().place_result(call, whole_blocks_of(bytes) * kBlockBytes);
}

void abi::matmul::fetch_result(LocalRef tensor, uintptr_t from, uint32_t bytes) {
  const ApiCall call("Matmul");
  auto& client = call.state<MatmulClient>();
  copy_blocks({CopyPath::GmToUb, tensor, {from, 0}}, {1, whole_blocks_of(bytes)});
  const bool is_staged =
      client.workspace != 0 && from - client.workspace - call.core().id() * kStagingBytes < kStagingBytes;
  if (is_staged) client.before_result = signalled_on(call, Pipe::MTE2);
}

uint32_t abi::matmul::clients() { return ApiCall("Matmul").core().pass().placement.mix.vector; }

int32_t abi::matmul::receive(void* request, uint32_t bytes, int32_t from) {
  const ApiCall call("REGIST_MATMUL_OBJ");
  const uint32_t clients = call.core().pass().placement.mix.vector;
  if (clients == 0) {
    call.fault(Code::Deadlock, Severity::Error,
               "it waits for requests from vector cores, and this kernel's type launches none",
               "define ASCENDC_CUBE_ONLY before the Matmul header, or declare a mixed type");
    call.core().end_block(false);
  }
  for (bool is_over = false; !is_over;) {
    const std::optional<uint32_t> client = call.state<MatmulServer>().next_client(call, from, is_over);
    if (!client) {
      if (!is_over) call.core().idle();
      continue;
    }
    is_over = false;
    std::deque<MatmulRequest>& requests = link_with(call, client_block(call, *client)).requests;
    const MatmulRequest next = std::move(requests.front());
    requests.pop_front();
    call.core().pin_call(next.call);
    const ApiCall served(next.call.name);
    await_request_token(served, Pipe::S, next.posted);
    if (next.before_result) await_request_token(served, Pipe::FIX, next.before_result);
    if (next.action) {
      next.action(served);
      continue;
    }
    std::memcpy(request, next.bytes.data(), std::min<size_t>(bytes, next.bytes.size()));
    return static_cast<int32_t>(*client);
  }
  // The kernel may come to another REGIST_MATMUL_OBJ.
  for (uint32_t client = 0; from == kAnyClient && client < clients; ++client)
    link_with(call, client_block(call, client)).has_gone = false;
  return -1;
}

void abi::matmul::reply(uint32_t client, uint32_t object) {
  const ApiCall call("Matmul");
  signal_request_token(
      call, Pipe::FIX,
      link_with(call, client_block(call, client)).replies[object].next(call.core().device().tokens, true));
}

}  // namespace ascsim
