// Image to column: the matrix that has a row for each place of a filter on an NC1HWC0 image.
#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "sim/isa/argument_ranges.h"
#include "sim/isa/cube/moves.h"
#include "sim/isa/cube/patchwork.h"
#include "sim/isa/cube/registers.h"

namespace ascsim::cube {
namespace {

struct Image {
  int64_t width, height, left, right, top, bottom;

  explicit Image(uint64_t word)
      : width(field_of(word, 0, 16)),
        height(field_of(word, 16, 16)),
        left(field_of(word, 32, 8)),
        right(field_of(word, 40, 8)),
        top(field_of(word, 48, 8)),
        bottom(field_of(word, 56, 8)) {}

  // How many places the filter takes along one row.
  int64_t places_in_row(const ImageWindow& window) const {
    const int64_t spare = left + width + right - (int64_t{window.filter_w} - 1) * window.dilation_w - 1;
    return spare < 0 ? 0 : spare / std::max<int64_t>(window.stride_w, 1) + 1;
  }
};

struct ImageRepeat {
  static constexpr uint64_t kOnce = 1 << 16;

  int64_t stride, count;
  bool along_k;
  int64_t dst_stride;

  explicit ImageRepeat(uint64_t word)
      : stride(field_of(word, 0, 16)),
        count(field_of(word, 16, 8)),
        along_k(field_of(word, 24, 1) != 0),
        dst_stride(field_of(word, 32, 16)) {}
};

// Adjoining columns of the matrix: some channels of one pixel of the filter.
struct Tap {
  int64_t column;  // in the window
  int64_t width;
  int64_t plane = 0;        // where these channels start, in bytes
  int64_t pixel_bytes = 0;  // 0 for columns beyond the matrix, which hold zeros
  int64_t down = 0;
  int64_t across = 0;
};

class ImageLoad {
 public:
  ImageLoad(const ApiCall& call, const Ends& ends, const ImageWindow& window, const Image& image,
            const ImageRepeat& repeat)
      : call_(call),
        ends_(ends),
        window_(window),
        image_(image),
        repeat_(repeat),
        bits_(abi::bits_of(ends.src.type)),
        per_line_(line_elements(ends.src.type)),
        transposes_(ends.dst.location == Location::L0B || window.transposes),
        repeat_rows_(rounded_up(window.m_count, transposes_ && has_extended_api(call)
                                                    ? per_line_
                                                    : std::max(kLines, transposes_ ? per_line_ : 0))),
        repeat_blocks_(parts_of(window.k_count, per_line_)),
        rows_(repeat_rows_ * (repeat.along_k ? 1 : repeat.count)),
        blocks_(repeat_blocks_ * (repeat.along_k ? repeat.count : 1)),
        places_(burst_between(call, ends, 0)),
        boundary_(static_cast<int64_t>(call.state<CubeRegisters>()[Register::ImageBoundary].value_or(0))) {
    const int64_t line_blocks = parts_of(lines(), kLines);
    const bool is_zz = ends.dst.location == Location::L0A && !call.chip().features.left_matrix_is_nz;
    line_block_stride_ = is_zz ? parts_of(positions(), per_line_) : 1;
    position_block_stride_ = is_zz ? 1 : has_extended_api(call) ? repeat.dst_stride : line_blocks;
  }

  int64_t bytes() const { return rows_ * blocks_ * kBlockBytes; }

  void issue(uint64_t padding) const {
    Cost cost = cost_of_move(ends_, bytes());
    cost.kind = CostClass::ImageLoad;
    cost.cube.window_stride = static_cast<uint8_t>(window_.stride_w);
    const bool is_plain = window_.filter_w * window_.filter_h == 1 && image_.places_in_row(window_) == image_.width;
    cost.cube.window_rows = static_cast<uint8_t>(is_plain ? 1 : parts_of(kLines, image_.places_in_row(window_)));
    Patchwork load(Pipe::MTE1, cost, {places_.to, places_.from, static_cast<uint32_t>(bits_), transposes_, padding});
    const std::vector<Corner> corners = corners_of_rows();
    for (const Tap& tap : taps()) add_tap(load, tap, corners);
    Footprint written;
    for (int64_t position = 0; position < positions(); position += per_line_) {
      const int64_t start = places_.to.offset + offset_of(0, position);
      const int64_t whole = lines() / kLines;
      written.add(Stripe{start, kFractalBytes, line_block_stride_ * kFractalBytes, whole});
      written.add(Stripe{start + offset_of(whole * kLines, 0), lines() % kLines * kBlockBytes});
    }
    const bool is_dense = written.hull().size() == bytes() && position_block_stride_ > 0;
    load.touches(load.read(), is_dense ? Footprint(written.hull()) : written);
    call_.issue(std::move(load));
  }

 private:
  // The filter's top left pixel for one row of the window.
  struct Corner {
    int64_t y;
    int64_t x;
    bool is_asked_for;
  };

  // The destination has `lines` lines of `positions` elements.
  int64_t lines() const { return transposes_ ? blocks_ * per_line_ : rows_; }
  int64_t positions() const { return transposes_ ? rows_ : blocks_ * per_line_; }
  int64_t offset_of(int64_t line, int64_t position) const {
    return (line / kLines * line_block_stride_ + position / per_line_ * position_block_stride_) * kFractalBytes +
           line % kLines * kBlockBytes + position % per_line_ * bits_ / 8;
  }

  std::vector<Corner> corners_of_rows() const {
    const int64_t in_row = image_.places_in_row(window_);
    std::vector<Corner> corners;
    corners.reserve(rows_);
    for (int64_t pass = 0; pass < rows_ / repeat_rows_; ++pass) {
      const int64_t first = window_.m_first + pass * repeat_.stride * kLines;
      for (int64_t i = 0, y = first / in_row, x = first % in_row; i < repeat_rows_; ++i) {
        corners.push_back({y * window_.stride_h - image_.top, x * window_.stride_w - image_.left, i < window_.m_count});
        if (++x < in_row) continue;
        x = 0;
        ++y;
      }
    }
    return corners;
  }

  // Channels that fill no whole block come last, packed closely on both sides.
  Tap tap_at(int64_t k) const {
    const int64_t pixels = int64_t{window_.filter_w} * window_.filter_h;
    const int64_t planes = window_.channels / per_line_;
    const int64_t rest = window_.channels % per_line_;
    const int64_t plane_bytes = image_.width * image_.height * kBlockBytes;
    const int64_t in_rest = k - planes * pixels * per_line_;
    const bool is_packed = rest > 0 && in_rest >= 0;
    const int64_t pixel = is_packed ? in_rest / rest : k / per_line_ % pixels;
    if (pixel >= pixels) return {0, per_line_ - k % per_line_};
    const int64_t width = is_packed ? rest : per_line_;
    return {0,
            width,
            (is_packed ? planes : k / per_line_ / pixels) * plane_bytes,
            width * bits_ / 8,
            pixel / window_.filter_w * window_.dilation_h,
            pixel % window_.filter_w * window_.dilation_w};
  }

  std::vector<Tap> taps() const {
    std::vector<Tap> all;
    for (int64_t column = 0; column < blocks_ * per_line_; column += all.back().width) {
      const int64_t pass = column / per_line_ / repeat_blocks_;
      all.push_back(tap_at(window_.k_first + column + pass * (repeat_.stride - repeat_blocks_) * per_line_));
      all.back().column = column;
    }
    return all;
  }

  Patch line_of(const Tap& tap, const Corner& corner) const {
    Patch line{0, kBlockBytes, 0, 0, 1, tap.width};
    const int64_t y = corner.y + tap.down;
    const int64_t x = corner.x + tap.across;
    if (!corner.is_asked_for) {
      line.source = Patch::Source::Undefined;
    } else if (tap.pixel_bytes == 0) {
      line.source = Patch::Source::Zero;
    } else if (y < 0 || y >= image_.height || x < 0 || x >= image_.width) {
      line.source = Patch::Source::Padding;
    } else {
      line.from = tap.plane + (y * image_.width + x) * tap.pixel_bytes;
      if (boundary_ > 0) line.from = (places_.from.offset + line.from) % boundary_ - places_.from.offset;
    }
    return line;
  }

  // Rows whose sources lie evenly apart make one patch, as far as they stay in one fractal.
  void add_tap(Patchwork& load, const Tap& tap, const std::vector<Corner>& corners) const {
    const int64_t together = transposes_ ? per_line_ : kLines;
    for (int64_t group = 0; group < rows_; group += together) {
      for (int64_t row = group; row < group + together;) {
        Patch patch = line_of(tap, corners[row]);
        patch.to = transposes_ ? offset_of(tap.column, row) : offset_of(row, tap.column);
        for (++row; row < group + together; ++row, ++patch.lines) {
          const Patch next = line_of(tap, corners[row]);
          if (patch.lines == 1) patch.from_stride = next.from - patch.from;
          if (next.source != patch.source || next.from != patch.from + patch.lines * patch.from_stride) break;
        }
        load.add(patch);
      }
    }
  }

  const ApiCall& call_;
  const Ends& ends_;
  const ImageWindow& window_;
  Image image_;
  ImageRepeat repeat_;
  int64_t bits_;
  int64_t per_line_;
  bool transposes_;
  // The size of one repeat, and of the window that all repeats make together.
  int64_t repeat_rows_;
  int64_t repeat_blocks_;
  int64_t rows_;
  int64_t blocks_;
  Bursts places_;
  int64_t boundary_;
  // In fractals.
  int64_t line_block_stride_;
  int64_t position_block_stride_;
};

bool check_window(const ApiCall& call, const Ends& ends, const ImageWindow& window) {
  const int64_t per_line = line_elements(ends.src.type);
  const uint32_t bits = abi::bits_of(ends.src.type);
  const bool transposes = ends.dst.location == Location::L0B || window.transposes;
  const uint32_t fewest_bits = has_extended_api(call) ? 8 : transposes ? 16 : 4;
  const int64_t rest = window.channels % per_line;
  return has_form(call, window.call != ImageWindow::Call::FirstVersion, "LoadData3DParamsV1") &&
         has_form(call, window.call != ImageWindow::Call::WithStride || has_extended_api(call), "such call") &&
         has_path(call, ends,
                  space_of(ends.src) == Space::L1 &&
                      (ends.dst.location == Location::L0A || ends.dst.location == Location::L0B)) &&
         takes_type(call, ends.src.type, bits >= fewest_bits && bits <= 32) &&
         call.require(rest == 0 || (rest >= 4 && (rest & (rest - 1)) == 0),
                      "channelSize is {}, which leaves {} channels beyond whole blocks: that must be 0, 4, 8, 16 or 32",
                      window.channels, rest) &&
         call.require(window.k_first % per_line == 0, "kStartPt is {}, not a multiple of {}", window.k_first,
                      per_line) &&
         in_range(call, "strideW", window.stride_w, 0, 63) && in_range(call, "strideH", window.stride_h, 0, 63);
}

// On 950 the vendor's LoadData sets the stride of the destination itself, unless SetLoadDataRepeat gave one.
void derive_dst_stride(CubeRegisters& registers, const ImageWindow& window) {
  uint64_t word = registers[Register::LoadDataRepeat].value_or(ImageRepeat::kOnce);
  if (ImageRepeat(word).dst_stride == 0) {
    word |= static_cast<uint64_t>(parts_of(window.transposes ? window.k_count : window.m_count, kLines)) << 32;
  }
  registers[Register::ImageRepeat] = word;
}

}  // namespace
}  // namespace ascsim::cube

namespace ascsim::abi::cube {

using namespace ascsim::cube;

void load_image(const Ends& ends, const ImageWindow& window) {
  const ApiCall call(ends.api);
  if (!on_cube_core(call)) return;
  will_write(call, ends.dst);
  if (!check_window(call, ends, window)) return;
  CubeRegisters& registers = call.state<CubeRegisters>();
  if (has_extended_api(call)) {
    if (window.call == ImageWindow::Call::LoadData) derive_dst_stride(registers, window);
    if (!needed_register(call, Register::ImageRepeat, "SetLoadDataRepeatWithStride")) return;
  }
  const std::optional<uint64_t> shape =
      needed_register(call, window.of_right_image ? Register::RightImage : Register::LeftImage, "SetFmatrix");
  if (!shape) return;
  const Image image(*shape);
  const ImageRepeat repeat(registers[Register::ImageRepeat].value_or(ImageRepeat::kOnce));
  if (std::min({window.channels, window.k_count, window.m_count, window.filter_w, window.filter_h}) == 0 ||
      std::min({image.width, image.height, repeat.count}) == 0 ||
      !call.require(image.places_in_row(window) > 0, "the filter is wider than the padded image")) {
    return;
  }
  const bool is_padded = image.left + image.right + image.top + image.bottom > 0;
  if (is_padded && !needed_register(call, Register::ImagePadding, "SetLoadDataPaddingValue")) return;
  const ImageLoad load(call, ends, window, image, repeat);
  const Space space = space_of(ends.dst);
  if (load.bytes() > call.chip().memory_bytes(space)) {
    return call.fault(Code::OutOfBounds, Severity::Error,
                      fmt::format("it writes {} bytes, but {} holds {}", load.bytes(), name_of(space),
                                  call.chip().memory_bytes(space)));
  }
  load.issue(registers[Register::ImagePadding].value_or(0));
}

}  // namespace ascsim::abi::cube
