// Carries a record from a forked process back to its parent. The two are one program, so bytes need no format.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace ascsim::tool::advisor {

// A record that is not plain bytes or a sequence lists its members in `void pack(Parcel&, Record&)`.
class Parcel {
 public:
  template <class Record>
  static std::string of(Record& record) {
    Parcel parcel;
    parcel(record);
    return std::move(parcel.written_);
  }

  template <class Record>
  static Record open(std::string_view bytes) {
    Parcel parcel;
    parcel.reads_ = true;
    parcel.unread_ = bytes;
    Record record;
    parcel(record);
    return record;
  }

  template <class... Members>
  void operator()(Members&... members) {
    (carry(members), ...);
  }

 private:
  template <class T>
  void carry(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (reads_) {
        std::memcpy(&value, unread_.data(), sizeof value);
        unread_.remove_prefix(sizeof value);
      } else {
        written_.append(reinterpret_cast<const char*>(&value), sizeof value);
      }
    } else if constexpr (requires { value.resize(0); }) {
      size_t size = value.size();
      carry(size);
      value.resize(size);
      for (auto& item : value) carry(item);
    } else {
      pack(*this, value);
    }
  }

  bool reads_ = false;
  std::string written_;
  std::string_view unread_;
};

}  // namespace ascsim::tool::advisor
