// What all cube instructions share: their operands, their paths and the sizes of fractals.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "ascsim/abi/cube.h"
#include "sim/core/api_call.h"

namespace ascsim::cube {

using namespace abi::cube;
using abi::ElementType;

// A fractal is 16 lines of one block each. In L0C a line has 16 elements of 4 bytes.
inline constexpr int64_t kLines = 16;
inline constexpr int64_t kFractalBytes = kLines * kBlockBytes;
inline constexpr int64_t kResultLineBytes = 64;
inline constexpr int64_t kResultFractalBytes = kLines * kResultLineBytes;
// The MX scales and the sparse indices of a matrix lie at its own address divided by these.
inline constexpr int64_t kBytesPerScaleByte = 16;
inline constexpr int64_t kBytesPerIndexByte = 4;

constexpr int64_t parts_of(int64_t count, int64_t part) { return (count + part - 1) / part; }
constexpr int64_t rounded_up(int64_t count, int64_t part) { return parts_of(count, part) * part; }
// The vendor's C0.
constexpr int64_t line_elements(ElementType type) { return kBlockBytes * 8 / abi::bits_of(type); }

bool on_cube_core(const ApiCall& call);
// A vector core passes over a copy from GM or L1, which must not go unsaid if no cube core makes it either.
void note_cube_copy(const ApiCall& call, const Ends& ends);
bool has_extended_api(const ApiCall& call);

Space space_of(const Operand& operand);
// Resolves an operand, and reports it if it is misaligned. With no `alignment` its memory's own counts.
Place place_of(const ApiCall& call, const Operand& operand, std::string_view name, uint32_t alignment = 0);
// For an operand that the call takes from one memory only, whatever its position says. A tensor that was never given a
// buffer is then taken to start that memory, with a warning.
Operand placed_in(const ApiCall& call, Location only, Operand operand, std::string_view name);
// Names the result of the call, as ApiCall::will_write does.
void will_write(const ApiCall& call, const Operand& result);
bool bypasses_l2(const Ends& ends);
// From GM on MTE2, and from L1 on MTE1.
Pipe loading_pipe(const Ends& ends);

// Each of these reports a bad argument unless it returns true.
bool lies_in(const ApiCall& call, const Operand& operand, std::string_view name, std::initializer_list<Space> spaces);
bool has_path(const ApiCall& call, const Ends& ends, bool exists);
bool has_form(const ApiCall& call, bool exists, std::string_view form);
bool takes_type(const ApiCall& call, ElementType type, bool is_taken);
bool is_unit_flag(const ApiCall& call, uint8_t value);

// The hardware writes overlapping parts of one destination in no promised order.
void report_own_overlap(const ApiCall& call, const Footprint& written, int64_t bytes, std::string_view strides);

// Of a copy or a fill that writes `bytes`.
Cost cost_of_move(const Ends& ends, int64_t bytes, CubeWork::Form form = CubeWork::Form::Plain);

}  // namespace ascsim::cube
