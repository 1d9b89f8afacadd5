// Tiling data as host code declares it: classes with a setter and a getter for each field. Each field is padded to its
// own size, and a nested class and the whole to 8 bytes. As in the vendor's toolkit, the bytes lie behind a pointer
// that a copy shares: a setter of the copy fills the original, and assigning to a nested class leaves its parent's
// bytes as they were.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

#include "securec.h"

namespace optiling {

class TilingDef {
 public:
  size_t GetDataSize() const { return padded(size_, kClassAlignment); }

  // As the vendor's, it saves nothing into a buffer that is too small, nor once SetDataPtr() has given it one.
  void SaveToBuffer(void* buffer, size_t capacity) const {
    if (is_in_given_buffer_) return;
    if (capacity < GetDataSize()) {
      std::fprintf(stderr, "SaveToBuffer: the tiling data has %zu bytes, but the buffer only %zu\n", GetDataSize(),
                   capacity);
      return;
    }
    if (size_ > 0) std::memcpy(buffer, bytes_, GetDataSize());
  }

  // From now on each setter writes to this buffer.
  void SetDataPtr(void* buffer) {
    is_in_given_buffer_ = true;
    use(static_cast<unsigned char*>(buffer), nullptr);
  }

 protected:
  // Each returns the offset of the field.
  size_t declare(size_t bytes, size_t alignment) {
    const size_t offset = padded(size_, alignment);
    size_ = offset + bytes;
    return offset;
  }
  size_t declare(TilingDef& member) {
    member.is_in_given_buffer_ = true;
    nested_.push_back({member.self() - self(), declare(member.GetDataSize(), kClassAlignment)});
    return nested_.back().offset;
  }

  // Once every field is declared.
  void allocate() {
    const auto storage = std::make_shared<Storage>(GetDataSize());
    use(storage->data(), storage);
  }

  unsigned char* bytes_at(size_t offset) const { return bytes_ + offset; }

 private:
  using Storage = std::vector<unsigned char>;
  static constexpr size_t kClassAlignment = 8;

  struct Nested {
    std::ptrdiff_t member;  // counted from `this`, so that a copy describes itself
    size_t offset;
  };

  static size_t padded(size_t bytes, size_t alignment) { return (bytes + alignment - 1) / alignment * alignment; }
  unsigned char* self() { return reinterpret_cast<unsigned char*>(this); }

  void use(unsigned char* bytes, const std::shared_ptr<Storage>& storage) {
    bytes_ = bytes;
    storage_ = storage;
    for (const Nested& nested : nested_) {
      reinterpret_cast<TilingDef*>(self() + nested.member)->use(bytes + nested.offset, storage);
    }
  }

  std::vector<Nested> nested_;
  size_t size_ = 0;
  unsigned char* bytes_ = nullptr;
  std::shared_ptr<Storage> storage_;  // holds the bytes, unless the caller does
  bool is_in_given_buffer_ = false;
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Name)              \
  class Name : public ::optiling::TilingDef {    \
   public:                                       \
    Name() { allocate(); }                       \
    explicit Name(void* buffer) : Name() {       \
      if (buffer != nullptr) SetDataPtr(buffer); \
    }

// The getter gives what this very object was last set to, whatever a copy has set since.
#define TILING_DATA_FIELD_DEF(Type, name)                        \
 private:                                                        \
  Type name##_{};                                                \
  size_t name##_offset_ = declare(sizeof(Type), sizeof(Type));   \
                                                                 \
 public:                                                         \
  Type get_##name() const { return name##_; }                    \
  void set_##name(Type value) {                                  \
    name##_ = value;                                             \
    std::memcpy(bytes_at(name##_offset_), &value, sizeof(Type)); \
  }

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                               \
 private:                                                                          \
  size_t name##_offset_ = declare(sizeof(Type[count]), sizeof(Type));              \
                                                                                   \
 public:                                                                           \
  Type* get_##name() { return reinterpret_cast<Type*>(bytes_at(name##_offset_)); } \
  void set_##name(const Type* values) { std::memmove(bytes_at(name##_offset_), values, sizeof(Type[count])); }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
 public:                                         \
  Type name;                                     \
  size_t name##_offset_ = declare(name);

// clang-format off
#define END_TILING_DATA_DEF };
// clang-format on

// This tells the vendor's build which class an operator has. Here host code names the class itself.
#define REGISTER_TILING_DATA_CLASS(Operator, Name) static_assert(__is_class(Name));
