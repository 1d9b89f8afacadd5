#pragma once

namespace ascsim {

// A field that every chip must fill in: it has no default, so leaving it out does not compile.
template <class T>
class Required {
 public:
  constexpr Required(T value) : value_(value) {}
  template <class Other>
  constexpr Required(Required<Other> other) : value_(static_cast<Other>(other)) {}
  constexpr operator T() const { return value_; }

 private:
  T value_;
};

}  // namespace ascsim
