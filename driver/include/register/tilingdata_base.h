// Tiling data as host code declares it: classes with a setter and a getter for each field. Each field is padded to its
// own size, and a nested class and the whole to 8 bytes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

#include "securec.h"

namespace optiling {

class TilingDef {
 public:
  size_t GetDataSize() const { return padded(size_, kClassAlignment); }

  // As the vendor's, it saves nothing into a buffer that is too small.
  void SaveToBuffer(void* buffer, size_t capacity) const {
    if (capacity < GetDataSize()) {
      std::fprintf(stderr, "SaveToBuffer: the tiling data has %zu bytes, but the buffer only %zu\n", GetDataSize(),
                   capacity);
      return;
    }
    std::memset(buffer, 0, GetDataSize());
    for (const Field& field : fields_) save(field, static_cast<unsigned char*>(buffer));
  }

  // From now on each setter writes to this buffer too.
  void SetDataPtr(void* buffer) {
    mirror_ = static_cast<unsigned char*>(buffer);
    for (const Field& field : fields_) {
      if (field.is_class) class_at(field).SetDataPtr(mirror_ + field.offset);
    }
  }

 protected:
  // Each returns the index of the field.
  size_t declare(const void* member, size_t bytes, size_t alignment, bool is_class = false) {
    const size_t offset = padded(size_, alignment);
    fields_.push_back({static_cast<const unsigned char*>(member) - self(), offset, bytes, is_class});
    size_ = offset + bytes;
    return fields_.size() - 1;
  }
  size_t declare(const TilingDef& member) { return declare(&member, member.GetDataSize(), kClassAlignment, true); }

  void mirror(size_t field) const {
    if (mirror_ != nullptr) save(fields_[field], mirror_);
  }

 private:
  static constexpr size_t kClassAlignment = 8;

  struct Field {
    std::ptrdiff_t member;  // counted from `this`, so that a copy describes itself
    size_t offset;
    size_t bytes;
    bool is_class;
  };

  static size_t padded(size_t bytes, size_t alignment) { return (bytes + alignment - 1) / alignment * alignment; }
  unsigned char* self() const { return reinterpret_cast<unsigned char*>(const_cast<TilingDef*>(this)); }
  TilingDef& class_at(const Field& field) const { return *reinterpret_cast<TilingDef*>(self() + field.member); }

  void save(const Field& field, unsigned char* buffer) const {
    if (field.is_class) return class_at(field).SaveToBuffer(buffer + field.offset, field.bytes);
    std::memcpy(buffer + field.offset, self() + field.member, field.bytes);
  }

  std::vector<Field> fields_;
  size_t size_ = 0;
  unsigned char* mirror_ = nullptr;
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Name)              \
  class Name : public ::optiling::TilingDef {    \
   public:                                       \
    Name() = default;                            \
    explicit Name(void* buffer) {                \
      if (buffer != nullptr) SetDataPtr(buffer); \
    }

#define TILING_DATA_FIELD_DEF(Type, name)                               \
 private:                                                               \
  Type name##_{};                                                       \
  size_t name##_field_ = declare(&name##_, sizeof(Type), sizeof(Type)); \
                                                                        \
 public:                                                                \
  Type get_##name() const { return name##_; }                           \
  void set_##name(Type value) {                                         \
    name##_ = value;                                                    \
    mirror(name##_field_);                                              \
  }

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                     \
 private:                                                                \
  Type name##_[count]{};                                                 \
  size_t name##_field_ = declare(name##_, sizeof name##_, sizeof(Type)); \
                                                                         \
 public:                                                                 \
  Type* get_##name() { return name##_; }                                 \
  void set_##name(const Type* values) {                                  \
    std::memmove(name##_, values, sizeof name##_);                       \
    mirror(name##_field_);                                               \
  }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
 public:                                         \
  Type name;                                     \
  size_t name##_field_ = declare(name);

// clang-format off
#define END_TILING_DATA_DEF };
// clang-format on

// This tells the vendor's build which class an operator has. Here host code names the class itself.
#define REGISTER_TILING_DATA_CLASS(Operator, Name) static_assert(__is_class(Name));
