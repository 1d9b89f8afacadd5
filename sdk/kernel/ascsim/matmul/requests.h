// What a call asks of the cube core, be it the caller's own or the one that serves a vector core.
#pragma once

#include "ascsim/matmul/engine.h"

ASCSIM_ON_DEMAND(Execution)
namespace ascsim::matmul {

// After Iterate<false>, so many tiles are announced one by one, and then all the rest together (O90).
inline constexpr int32_t kMostReplies = 14;

struct Batches {
  int32_t counts[2];   // of A and of B, in one round
  int64_t strides[2];  // in elements; 0 for that of the layout
  int32_t rounds;
};

struct Request {
  enum class Verb : uint8_t { Nothing, Compute, Store, All, Stream, Batch, End, SetHf32 };

  Verb verb;
  Output output{};
  int32_t step = 0;  // or for SetHf32 the two bits
  bool accumulates = false;
  bool wants_reply = false;
  bool holds_server = false;  // for the next request of the same vector core, which finds its tile in L0C
  Batches batches{};
  uint32_t object = 0;
  Job job{};
};

// Where the matrices of a batch lie, in elements.
class BatchLayout {
 public:
  // `axes` are B, S, N, G and D. `size` is that of a matrix of the layout NORMAL.
  ASCSIM_API BatchLayout(LayoutMode mode, const int32_t* axes, int32_t width, int64_t size)
      : mode_(mode), batches_(axes[0]), length_(axes[1]), heads_(axes[2] * axes[3]), width_(width), size_(size) {}

  // 0 where each matrix is contiguous.
  ASCSIM_INLINE int32_t pitch() const {
    return mode_ == LayoutMode::BSNGD ? heads_ * width_ : mode_ == LayoutMode::SBNGD ? batches_ * heads_ * width_ : 0;
  }
  ASCSIM_API int64_t start_of(int64_t matrix) const {
    if (mode_ == LayoutMode::BSNGD && heads_ > 0)
      return (matrix / heads_ * length_ * heads_ + matrix % heads_) * width_;
    return matrix * (mode_ == LayoutMode::SBNGD     ? width_
                     : mode_ == LayoutMode::BNGS1S2 ? int64_t{length_} * width_
                                                    : size_);
  }

 private:
  LayoutMode mode_;
  int32_t batches_, length_, heads_, width_;
  int64_t size_;
};

class Execution {
 public:
  // `listeners` has a bit for each vector core that gets the replies.
  ASCSIM_API Execution(const Kind& kind, const Request& request, const Owner& owner, uint32_t listeners)
      : engine_(Engine::of_core()), kind_(kind), request_(request), owner_(owner), listeners_(listeners) {}

  ASCSIM_API void run() {
    using Verb = Request::Verb;
    const Job& job = request_.job;
    switch (request_.verb) {
      case Verb::Nothing: break;
      case Verb::Compute: compute_step(); break;
      case Verb::Store: engine_.store(kind_, job, owner_, request_.output, !request_.holds_server); break;
      case Verb::All:
      case Verb::Stream: compute_all(job, request_.output, true); break;
      case Verb::Batch: compute_batches(); break;
      case Verb::End: engine_.release(); break;
      case Verb::SetHf32:
        set_mode("", ControlBit::Hf32, (request_.step & 1) != 0);
        set_mode("", ControlBit::Hf32TiesToZero, (request_.step & 2) != 0);
    }
    engine_.settle();
    if (request_.wants_reply) announce();
  }

 private:
  ASCSIM_API void announce() const {
    for (uint32_t client = 0; client < 2; ++client) {
      if ((listeners_ >> client & 1) != 0) reply(client, request_.object);
    }
  }

  ASCSIM_API void compute_step() {
    const Job& job = request_.job;
    const Tile tile = tile_at(kind_, job, request_.step);
    engine_.begin(kind_, job, owner_, request_.step == wanted_step(kind_, job, 0));
    if (request_.output.at.location == Location::L0C) {
      return engine_.multiply_into(request_.output.at, kind_, job, tile, request_.accumulates,
                                   kind_.fixed.cfg.enUnitFlag);
    }
    engine_.compute(kind_, job, tile, request_.accumulates, false);
    if (is_paired_with_next(kind_, job, request_.step))
      engine_.compute_another(kind_, job, tile_at(kind_, job, request_.step + 1), false, false);
  }

  // Gives the place behind the last of tiles that follow one another.
  ASCSIM_API Output compute_all(const Job& job, Output output, bool is_first) {
    const bool streams = request_.verb == Request::Verb::Stream;
    const int32_t steps = steps_of(kind_, job);
    const bool has_unit_flag =
        kind_.fixed.cfg.enUnitFlag && !kind_.fixed.cfg.isCO1Shared && kind_.store == nullptr && !request_.accumulates;
    int32_t tiles = 0;
    engine_.begin(kind_, job, owner_, is_first);
    for (int32_t step = wanted_step(kind_, job, 0); step < steps; step = wanted_step(kind_, job, step + 1)) {
      const Tile tile = tile_at(kind_, job, step);
      engine_.compute(kind_, job, tile, request_.accumulates, has_unit_flag);
      engine_.store(kind_, job, owner_, output, true);
      if (streams && ++tiles < kMostReplies) announce();
      if (!output.is_sequential) continue;
      output = behind(output, streams ? bytes_of(job.tiling.baseM * job.tiling.baseN, kind_.result.type)
                                      : packed_bytes(kind_, tile));
    }
    if (tiles >= kMostReplies) announce();
    return output;
  }

  ASCSIM_INLINE static Output behind(Output output, int64_t bytes) {
    output.at = moved(output.at, bytes);
    output.room -= bytes;
    return output;
  }

  // The factor with fewer matrices repeats them along the axis on which the layouts differ.
  ASCSIM_API int64_t matrix_of(const TCubeTiling& t, Side side, int32_t index) const {
    const int32_t* counts = request_.batches.counts;
    const int32_t repeats = larger(counts[kLeft], counts[kRight]) / counts[side];
    if (kind_.factors[side].layout == LayoutMode::NORMAL || t.ALayoutInfoG != t.BLayoutInfoG) return index / repeats;
    const int32_t heads = t.ALayoutInfoN == t.BLayoutInfoN ? t.ALayoutInfoN : 1;
    const int32_t inner = smaller(larger(heads * t.ALayoutInfoG, 1), counts[side]);
    return index / (repeats * inner) * inner + index % inner;
  }

  ASCSIM_API void choose_matrix(Job& job, Side side, int32_t round, int32_t index) const {
    const Batches& batches = request_.batches;
    const FactorKind& own = kind_.factors[side];
    Factor& factor = job.factors[side];
    const bool is_turned = Storage(kind_, job, side).is_turned();
    const int32_t lines = is_turned ? job.depth : factor.rows;
    const int32_t width = is_turned ? factor.rows : job.depth;
    const int64_t size = own.format == CubeFormat::NZ
                             ? int64_t{rounded_up(lines, kLines)} * rounded_up(width, elements_in_line(own.type))
                             : int64_t{lines} * width;
    const int32_t* axes = side == kLeft ? &job.tiling.ALayoutInfoB : &job.tiling.BLayoutInfoB;
    const BatchLayout layout(own.layout, axes, axes[4], size);
    const int64_t first = int64_t{round} * batches.counts[side];
    const int64_t matrix = matrix_of(job.tiling, side, index);
    const int64_t start = batches.strides[side] != 0 ? layout.start_of(first) + matrix * batches.strides[side]
                                                     : layout.start_of(first + matrix);
    factor.data.at = moved(factor.data.at, bytes_of(start, own.type));
    if (layout.pitch() != 0) (is_turned ? factor.whole_rows : factor.whole_depth) = layout.pitch();
  }

  ASCSIM_API void compute_batches() {
    const Job& whole = request_.job;
    const Batches& batches = request_.batches;
    const int32_t count = larger(batches.counts[kLeft], batches.counts[kRight]);
    const Tile all{{}, {whole.factors[kLeft].rows, whole.factors[kRight].rows}, 0, 0};
    const BatchLayout layout(kind_.result.layout, &whole.tiling.CLayoutInfoB,
                             padded_width(kind_, whole.tiling.CLayoutInfoS2),
                             packed_bytes(kind_, all) / abi::bytes_of(kind_.result.type));
    // If C lacks the G axis, the products along it are added to what C holds, and only the first has the bias.
    const bool is_summed = kind_.result.layout != LayoutMode::NORMAL && whole.tiling.CLayoutInfoG == 1;
    const int32_t terms = is_summed ? larger(larger(whole.tiling.ALayoutInfoG, whole.tiling.BLayoutInfoG), 1) : 1;
    Output first = request_.output;
    if (terms > 1) first.atomic = 1;
    Output next = first;
    for (int32_t round = 0; round < batches.rounds; ++round) {
      for (int32_t index = 0; index < count; ++index) {
        const int64_t product = int64_t{round} * count + index;
        const int64_t matrix = product / terms;
        Job job = whole;
        job.bias.is_set = whole.bias.is_set && product % terms == 0;
        choose_matrix(job, kLeft, round, index);
        choose_matrix(job, kRight, round, index);
        if (kind_.fixed.cfg.isBiasBatch)
          job.bias.at = moved(job.bias.at, bytes_of(matrix * all.size[kRight], kind_.bias_type));
        // A stride that the layout of A or B has taken over is not that of C.
        job.whole_result_columns = layout.pitch() != 0               ? layout.pitch()
                                   : whole.whole_result_columns != 0 ? whole.whole_result_columns
                                                                     : whole.factors[kRight].whole_rows;
        if (!next.is_sequential) next = behind(first, bytes_of(layout.start_of(matrix), kind_.result.type));
        const Output end = compute_all(job, next, product == 0);
        if ((product + 1) % terms == 0) next = end;
      }
      if (request_.step != 0) announce();
    }
  }

  Engine& engine_;
  const Kind& kind_;
  const Request& request_;
  Owner owner_;
  uint32_t listeners_;
};

// Runs the requests of the block's vector cores until they have all gone (O89).
ASCSIM_API void serve(const Kind* const* kinds) {
  Request request{};
  for (int32_t holder = kAnyClient;;) {
    const int32_t client = receive(&request, sizeof request, holder);
    if (client < 0 && holder == kAnyClient) return;
    holder = kAnyClient;
    if (client < 0) continue;
    const Kind& kind = *kinds[request.object];
    const bool is_joint = kind.is_joint() && clients() == 2;
    // Of a joint request, only that of the first vector core counts.
    Request other{};
    if (is_joint && receive(client == 0 ? &other : &request, sizeof request, 1 - client) < 0) {
      report(Verdict::Fatal,
             "with IBSHARE on both A and B, both vector cores must make the same calls, and one has ended");
    }
    // Without enableReuse, the callbacks' data is an address in GM, which the vector core may just have written.
    if (!kind.fixed.cfg.enableReuse && request.job.user_data != 0)
      abi::clean_and_invalidate_cache(request.job.user_data, false);
    Execution(kind, request, {1 + request.object, static_cast<uint32_t>(is_joint ? 0 : client)},
              is_joint ? 3 : 1 << client)
        .run();
    if (request.holds_server) holder = client;
  }
}

}  // namespace ascsim::matmul
