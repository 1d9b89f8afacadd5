#include "operators/explore/variation.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "operators/explore/resizing.h"
#include "operators/explore/windows.h"
#include "operators/tables/arguments.h"
#include "operators/tables/stated_tensors.h"
#include "tensor/tolerance.h"

namespace ascsim::tool {
namespace {

// As attributes such as `dst_type` name them.
constexpr std::array<std::pair<std::string_view, int64_t>, 14> kVendorTypeCodes{{
    {"float32", 0},
    {"float16", 1},
    {"int8", 2},
    {"int32", 3},
    {"uint8", 4},
    {"int16", 6},
    {"int64", 9},
    {"bfloat16", 27},
    {"int4", 29},
    {"hifloat8", 34},
    {"float8_e5m2", 35},
    {"float8_e4m3fn", 36},
    {"float4_e2m1", 40},
    {"float4_e1m2", 41},
}};

std::optional<int64_t> vendor_code_of(const std::string& dtype) {
  for (const auto& [name, code] : kVendorTypeCodes) {
    if (name == dtype) return code;
  }
  return std::nullopt;
}

bool names_an_axis(const std::string& name) {
  return name == "dim" || name.ends_with("_dim") || mentions_any(name, {"axis", "axes"});
}

// A row's tolerance was chosen for its own shape: in a small tensor, one cancellation would exceed its share.
void loosen_tolerances(SystemCase& call) {
  for (StatedTensor* result : tensors_of(results_of(call))) {
    const Tolerance mixed = tolerance_for(named_dtype(result->dtype).lane, result->tolerance, {}, Standard::Mixed);
    if (mixed.standard != Standard::Mixed) continue;
    StatedTolerance& stated = result->tolerance;
    stated = {std::max(stated.rtol.value_or(0), mixed.rtol), std::max(stated.atol.value_or(0), mixed.atol),
              std::max(stated.share.value_or(0), mixed.share)};
  }
}

// Each move returns false if the case offers it nothing to change.
class CaseVariator {
 public:
  CaseVariator(SystemCase call, const OperatorDefinition& definition, const VariationLimits& limits,
               std::mt19937_64& random)
      : call_(std::move(call)), definition_(definition), limits_(limits), random_(random) {}

  SystemCase varied() {
    using Move = bool (CaseVariator::*)();
    constexpr std::array<Move, 16> kMoves{
        &CaseVariator::move_extent,   &CaseVariator::move_extent,      &CaseVariator::move_extent,
        &CaseVariator::move_extent,   &CaseVariator::move_all_extents, &CaseVariator::move_long_row,
        &CaseVariator::move_rank,     &CaseVariator::move_list_length, &CaseVariator::move_windows,
        &CaseVariator::move_windows,  &CaseVariator::move_vast_window, &CaseVariator::move_layout,
        &CaseVariator::move_dtypes,   &CaseVariator::move_dtypes,      &CaseVariator::move_cores,
        &CaseVariator::move_attribute};
    constexpr int kMostAttempts = 64;
    int64_t wanted = between(1, 3);
    for (int attempt = 0; attempt < kMostAttempts && wanted > 0; ++attempt) wanted -= (this->*one_of(kMoves))() ? 1 : 0;
    return within_limit();
  }

  SystemCase within_limit() {
    keep_within_limit();
    loosen_tolerances(call_);
    call_.cells.clear();
    for (StatedTensor* output : tensors_of(call_.outputs)) {
      if (has_lost_outputs_ && !output->in_place_of) output->shape = {kUnknownRank};
    }
    return as_proposal(std::move(call_));
  }

 private:
  int64_t between(int64_t low, int64_t high) { return low + static_cast<int64_t>(random_() % (high - low + 1)); }

  template <class Items>
  typename Items::value_type one_of(const Items& items) {
    return items[random_() % items.size()];
  }

  int64_t any_of(const std::vector<int64_t>& numbers) { return one_of(numbers); }

  std::vector<Dimension> dimensions() { return dimensions_of(call_, definition_); }

  int64_t telling_extent(int64_t old) {
    const int64_t off = between(-1, 1);
    switch (between(0, 5)) {
      case 0: return between(1, 4);
      case 1: {
        const int64_t block = int64_t{8} << between(0, 3);
        return block * between(1, 4) + off;
      }
      case 2: return (int64_t{128} << between(0, 9)) + off;  // around a tile
      case 3: return std::max<int64_t>(limits_.cores * between(1, 3) + off, 1);
      case 4: return std::max<int64_t>(any_of({old / 2, old - 1, old + 1, 2 * old + 1}), 1);
      default: return between(1, int64_t{1} << between(4, 12));
    }
  }

  void set_extent(const Dimension& dimension, int64_t extent) {
    chosen_.insert(extent);
    resize(call_, definition_, dimension, std::min(extent, limits_.input_elements));
  }

  bool move_extent() {
    const std::vector<Dimension> all = dimensions();
    if (all.empty()) return false;
    const Dimension dimension = one_of(all);
    set_extent(dimension, telling_extent(dimension.extent));
    return true;
  }

  void make_tiny() {
    for (size_t left = dimensions().size(); left > 0; --left) {
      const std::vector<Dimension> all = dimensions();
      if (all.empty() || all[0].extent <= 4) return;
      resize(call_, definition_, all[0], between(1, 4));
    }
  }

  // Most cores then stay idle.
  bool move_all_extents() {
    make_tiny();
    return !dimensions().empty();
  }

  // A row too long for UB takes a kernel's other path.
  bool move_long_row() {
    const std::vector<StatedTensor*> inputs = tensors_of(call_.inputs);
    for (const Dimension& dimension : dimensions()) {
      const auto is_row = [&](const Dimension::Axis& axis) {
        return axis.tensor == 0 && axis.index + 1 == inputs[0]->shape.size();
      };
      if (inputs.empty() || std::none_of(dimension.axes.begin(), dimension.axes.end(), is_row)) continue;
      const int64_t length = int64_t{4096} << between(0, 5);
      set_extent(dimension, length + any_of({0, 1, 33, 1000}));
      return true;
    }
    return false;
  }

  // By an axis at the front, so only where nothing counts axes from there.
  bool move_rank() {
    const std::vector<StatedTensor*> tensors = all_tensors_of(call_);
    if (dimensions().empty() || tensors[0]->shape.empty() || tensors[0]->format != "ND") return false;
    if (list_length_of(call_) > 0) return false;
    for (size_t i = 0; i < call_.inputs.size(); ++i) {
      if (holds_indices(call_, definition_, i)) return false;
    }
    for (const auto& [name, value] : call_.attributes) {
      if (describes_windows(name) || (names_an_axis(name) && value.number() != -1)) return false;
    }
    const Shape first = tensors[0]->shape;
    const bool drops = first.size() > 1 && (first.size() >= 8 || between(0, 1) == 0);
    const int64_t extent = between(1, 5);
    reshape(call_, definition_, [&] {
      for (StatedTensor* tensor : tensors) {
        Shape& shape = tensor->shape;
        if (shape.empty() || shape[0] != first[0] || shape.size() + 1 < first.size() || shape.size() > first.size())
          continue;
        const bool is_front = std::equal(shape.begin(), shape.end(), first.begin());
        const bool is_back = std::equal(shape.rbegin(), shape.rend(), first.rbegin());
        if (shape.size() < first.size() && (!is_front || is_back)) continue;
        drops ? shape.erase(shape.begin()) : shape.insert(shape.begin(), extent);
      }
    });
    return true;
  }

  bool move_list_length() {
    if (list_length_of(call_) == 0 || dimensions().empty()) return false;
    resize_lists(call_, definition_, any_of({1, 2, 3, 7, 33}));
    return true;
  }

  bool with_pooling(const std::function<void(Pooling&)>& change) {
    std::optional<Pooling> pooling = Pooling::of(call_, definition_);
    if (!pooling || dimensions().empty()) return false;
    reshape(call_, definition_, [&] { change(*pooling); });
    return true;
  }

  bool move_windows() {
    return with_pooling([&](Pooling& pooling) {
      for (size_t i = 0; i < pooling.axes().size(); ++i) {
        const int64_t extent = std::max<int64_t>(pooling.full()[0]->shape[pooling.axes()[i]], 1);
        const int64_t size = any_of({1, 2, 3, between(1, extent), extent});
        const int64_t padding = any_of({0, 0, between(0, size / 2)});
        pooling.set_window(
            i, {size, any_of({1, 1, 2, size, between(1, size + 2)}), any_of({1, 1, 1, 2}), padding, padding});
      }
    });
  }

  // Overlapping, and too large for UB.
  bool move_vast_window() {
    return with_pooling([&](Pooling& pooling) {
      const size_t count = pooling.axes().size();
      Shape shape(pooling.full()[0]->shape.size());
      for (int64_t& extent : shape) extent = between(1, 2);
      for (size_t i = 0; i < count; ++i) {
        const int64_t size = count == 1 ? between(8192, 32768) : count == 2 ? between(96, 192) : between(20, 34);
        shape[pooling.axes()[i]] = size + between(0, 6);
        chosen_.insert(shape[pooling.axes()[i]]);
        pooling.set_window(i, {size, any_of({1, 1, 1, 2})});
      }
      for (const std::vector<StatedTensor*>* tensors : {&pooling.full(), &pooling.pooled()}) {
        for (StatedTensor* tensor : *tensors) tensor->shape = shape;
      }
    });
  }

  bool move_layout() {
    return with_pooling([](Pooling& pooling) { pooling.swap_layout(); });
  }

  void retype(std::vector<StatedArgument>& arguments, const std::vector<OperatorDefinition::Port>& ports, size_t to) {
    for (size_t i = 0; i < std::min(arguments.size(), ports.size()); ++i) {
      for (StatedTensor& tensor : arguments[i].tensors) {
        if (to >= ports[i].dtypes.size() || tensor.dtype == ports[i].dtypes[to]) continue;
        retype_attributes(tensor.dtype, ports[i].dtypes[to], &arguments == &call_.outputs);
        tensor.dtype = ports[i].dtypes[to];
        tensor.tolerance = {};
        if (bounds_of(tensor).high > largest_value(named_dtype(tensor.dtype).lane)) tensor.range.clear();
      }
    }
  }

  // `dtype` may describe an input or an output, and `dst_type` an output.
  void retype_attributes(const std::string& from, const std::string& to, bool is_output) {
    const std::optional<int64_t> code = vendor_code_of(to);
    for (const OperatorDefinition::Attribute& attribute : definition_.attributes) {
      if (!mentions_any(attribute.name, {"type"}) || (!is_output && attribute.name != "dtype")) continue;
      const int64_t* old = value_of(attribute).as<int64_t>();
      if (code && old != nullptr && vendor_code_of(from) == *old) set_entry(call_.attributes, attribute.name, {*code});
    }
  }

  bool move_dtypes() {
    std::vector<size_t> others;
    const std::vector<size_t> current = combinations_for(call_, definition_);
    for (size_t i = 0; !definition_.inputs.empty() && i < definition_.inputs[0].dtypes.size(); ++i) {
      const auto suits = [&](const OperatorDefinition::Port& port) {
        const bool keeps_format = current.empty() || std::max(i, current[0]) >= port.formats.size() ||
                                  port.formats[i] == port.formats[current[0]];
        return keeps_format && (i >= port.dtypes.size() || find_dtype(port.dtypes[i]) != nullptr);
      };
      if (current != std::vector<size_t>{i} &&
          std::all_of(definition_.inputs.begin(), definition_.inputs.end(), suits) &&
          std::all_of(definition_.outputs.begin(), definition_.outputs.end(), suits)) {
        others.push_back(i);
      }
    }
    if (others.empty()) return false;
    const size_t combination = one_of(others);
    retype(call_.inputs, definition_.inputs, combination);
    retype(call_.outputs, definition_.outputs, combination);
    for (StatedTensor* updated : tensors_of(call_.updated_inputs)) {
      const InputPlace place = updated->in_place_of.value_or(InputPlace{});
      updated->dtype = call_.inputs[place.argument].tensors[place.tensor].dtype;
    }
    return true;
  }

  bool move_cores() {
    const int64_t cores = any_of({1, 2, 3, between(1, std::max<int64_t>(limits_.cores, 1)), limits_.cores});
    call_.cores = cores >= limits_.cores ? 0 : static_cast<uint16_t>(cores);
    return limits_.cores > 1;
  }

  const Literal& value_of(const OperatorDefinition::Attribute& attribute) const {
    const Literal* stated = find_entry(call_.attributes, attribute.name);
    return stated != nullptr ? *stated : attribute.fallback;
  }

  // Codes and indices mean something only at the values that tiling trusts the caller to give.
  bool is_free(const OperatorDefinition::Attribute& attribute) {
    const Literal& value = value_of(attribute);
    if (value.as<bool>() != nullptr) return !mentions_any(attribute.name, {"sorted", "unique", "index", "offset"});
    const Literal::List leaves = leaves_of(value);
    return !leaves.empty() && leaves[0].as<int64_t>() != nullptr && !describes_windows(attribute.name) &&
           !mentions_any(attribute.name, {"type", "mode", "idx", "index", "blank", "seed", "alg", "flag"}) &&
           !repeats_shape(call_, attribute.name, value);
  }

  int64_t other_number(const std::string& name, int64_t old) {
    const Shape shape = all_tensors_of(call_)[0]->shape;
    const int64_t axis = between(0, std::max<int64_t>(std::ssize(shape) - 1, 0));
    const int64_t extent = shape.empty() ? 1 : shape[axis];
    if (!names_an_axis(name)) return any_of({1, 2, std::max<int64_t>(old / 2, 1), 2 * (old % INT32_MAX), extent});
    limit_indices(call_, definition_, extent);
    return old < 0 ? axis - std::ssize(shape) : axis;
  }

  bool move_attribute() {
    std::vector<const OperatorDefinition::Attribute*> candidates;
    for (const OperatorDefinition::Attribute& attribute : definition_.attributes) {
      if (is_free(attribute)) candidates.push_back(&attribute);
    }
    if (candidates.empty() || dimensions().empty()) return false;
    const OperatorDefinition::Attribute& attribute = *one_of(candidates);
    Literal value = value_of(attribute);
    auto* items = std::get_if<Literal::List>(&value.value);
    Literal& item = items != nullptr ? (*items)[random_() % items->size()] : value;
    if (const auto* flag = item.as<bool>()) {
      item = {!*flag};
    } else if (const auto* number = item.as<int64_t>()) {
      item = {other_number(attribute.name, *number)};
    }
    reshape(call_, definition_, [&] { set_entry(call_.attributes, attribute.name, value); });
    // No guess at an output's shape is better than a wrong one, which would look like a fault of the kernel.
    const Shape first = all_tensors_of(call_)[0]->shape;
    for (const StatedTensor* output : tensors_of(call_.outputs)) {
      has_lost_outputs_ = has_lost_outputs_ || (output->shape != first && !Pooling::of(call_, definition_));
    }
    return true;
  }

  // Overlapping windows visit an element many times, and take as long as that many elements would.
  int64_t cost() {
    constexpr int64_t kVisitsPerElement = 8;
    Shape visits{0};
    if (const std::optional<Pooling> pooling = Pooling::of(call_, definition_); pooling && !pooling->pooled().empty()) {
      visits = pooling->pooled()[0]->shape;
      for (size_t i = 0; i < pooling->axes().size(); ++i) visits.push_back(pooling->window(i).size);
    }
    return std::max({input_elements(call_), output_elements(call_) / 2, elements_of(visits) / kVisitsPerElement});
  }

  // Extents that a move chose are cut last.
  void keep_within_limit() {
    constexpr int kMostCuts = 4096;
    for (int cuts = 0; cuts < kMostCuts && cost() > limits_.input_elements; ++cuts) {
      const std::vector<Dimension> all = dimensions();
      if (all.empty() || all[0].extent <= 1) return;
      auto cut = std::find_if(all.begin(), all.end(), [&](const Dimension& d) { return !chosen_.contains(d.extent); });
      if (cut == all.end() || cut->extent <= 1) cut = all.begin();
      resize(call_, definition_, *cut, (cut->extent + 1) / 2);
    }
  }

  SystemCase call_;
  const OperatorDefinition& definition_;
  const VariationLimits& limits_;
  std::mt19937_64& random_;
  std::set<int64_t> chosen_;
  bool has_lost_outputs_ = false;
};

}  // namespace

SystemCase vary(const SystemCase& call, const OperatorDefinition& definition, const VariationLimits& limits,
                std::mt19937_64& random) {
  return CaseVariator(call, definition, limits, random).varied();
}

SystemCase cut_to_limit(const SystemCase& call, const OperatorDefinition& definition, const VariationLimits& limits,
                        std::mt19937_64& random) {
  return CaseVariator(call, definition, limits, random).within_limit();
}

}  // namespace ascsim::tool
