// The one mechanism behind the high-level calls. A call names its operands, what depends on what, its scratch and the
// instructions that the chip would run; Composite turns that into steps.
#pragma once

#include <functional>
#include <initializer_list>

#include "ascsim/abi/high_level_data.h"
#include "ascsim/high_level/scratch_sizes.h"
#include "sim/isa/high_level/matrix.h"

namespace ascsim::high_level {

using cross_lane::accepts;
using cross_lane::kFloats;
using cross_lane::Types;
using types::kAllFloats;
using types::kOnlyFloat;

// Where 910b has barriers of V, besides those between its instructions.
enum class Barriers : uint8_t { Between, Before, After, BeforeAndAfter };

// The instructions that a call is made of. On 950 they form one vector function.
struct Sequence {
  Passes passes{};
  Barriers barriers = Barriers::After;
  bool through_scalar_unit = false;  // it reads a value back midway, between a V_S and an S_V pair
};

// A call that cuts its scratch into equal parts, however large it is, may touch all of it.
enum class ScratchUse : uint8_t { FromTheStart, Throughout };

enum class Overlap : uint8_t { Forbidden, SameOrDisjoint };

class Composite {
 public:
  // Each pass of the sequence runs over `work`, in lanes of `lane_bytes`.
  Composite(const ApiCall& call, Sequence sequence, abi::RowShape work, uint32_t lane_bytes = sizeof(float));

  // The first input is the one that the call's first instruction reads. An absent argument gives an absent matrix.
  Matrix input(const abi::Argument& argument, const char* name, abi::RowShape shape, uint32_t alignment = kBlockBytes);
  Matrix output(const abi::Argument& argument, const char* name, abi::RowShape shape, uint32_t alignment = kBlockBytes);

  // How undefined bits flow. A single row, on either side, stands for all.
  void by_lane(const Matrix& to, std::initializer_list<Matrix> from);
  void by_row(const Matrix& to, std::initializer_list<Matrix> from);
  void traces(std::function<void(Dataflow&)> trace) { step_.trace_more = std::move(trace); }
  // The trace leaves some of an output undefined, whatever the inputs.
  void leaves_gaps() { step_.leaves_undefined_bytes = true; }

  // These come after the operands.
  void check_overlap(const Matrix& to, const Matrix& from, Overlap rule) const;
  void uses_scratch(const abi::WorkArea& work, scratch::Sizes sizes, ScratchUse use = ScratchUse::FromTheStart);
  void overwrites(const Matrix& source);

  void run(std::function<void()> effect);

 private:
  struct Named {
    Matrix matrix;
    const char* name;
    bool is_output;
  };
  struct Link {
    Matrix to;
    Matrix from;
    bool mixes;
  };
  struct LastStep final : cross_lane::Step {
    using Step::Step;
    void trace_results(Dataflow& flow) const override;
    void write_results() const override { effect(); }

    boost::container::small_vector<Link, 3> links;
    std::function<void(Dataflow&)> trace_more;
    std::function<void()> effect;
  };

  Matrix add(const abi::Argument& argument, const char* name, abi::RowShape shape, uint32_t alignment, bool is_output);
  void link(const Matrix& to, std::initializer_list<Matrix> from, bool mixes);
  const char* name_of(const Matrix& matrix, bool is_output) const;
  void clobber(cross_lane::Region region, bool spares_inputs);
  void run_first_instruction();

  const ApiCall& call_;
  Sequence sequence_;
  LastStep step_;
  boost::container::small_vector<Named, 4> operands_;
  uint32_t rounds_ = 1;
};

// ApiCall::will_write for a call with several results, of which some may be absent.
void will_write(const ApiCall& call, std::initializer_list<const abi::Argument*> results);

// False, after any report, when there is nothing to do. Rows must start on blocks unless `alignment` says otherwise.
bool has_work(const ApiCall& call, abi::RowShape shape, ElementType type, uint32_t alignment = kBlockBytes);

constexpr abi::RowShape one_row(uint32_t columns) { return {1, columns, columns}; }
constexpr abi::RowShape one_column(uint32_t rows) { return {rows, 1, 1}; }
constexpr abi::RowShape with_padding(abi::RowShape shape) { return {shape.rows, shape.pitch, shape.pitch}; }
constexpr bool is_given(const abi::Argument& argument) { return argument.kind != abi::Argument::Kind::None; }

}  // namespace ascsim::high_level
