// The host's side of a sample: its arguments, its tensors, and the check of its result.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"

namespace accuracy {

// Sets the device up for as long as it lives, and reads the program's arguments.
class Host {
 public:
  Host(int argc, char** argv) : argc_(argc), argv_(argv) {
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream_);
  }
  ~Host() {
    aclrtDestroyStream(stream_);
    aclrtResetDevice(0);
    aclFinalize();
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  aclrtStream stream() const { return stream_; }

  // The next argument, which is a whole number.
  uint32_t next(const char* name) {
    char* end = nullptr;
    const auto value = static_cast<uint32_t>(next_ < argc_ ? std::strtoul(argv_[next_], &end, 10) : 0);
    if (end == nullptr || *end != '\0') {
      std::fprintf(stderr, "argument %d must be a number: %s\n", next_, name);
      std::exit(2);
    }
    ++next_;
    return value;
  }

 private:
  int argc_;
  char** argv_;
  int next_ = 1;
  aclrtStream stream_ = nullptr;
};

// A prime, so that data with this period lines up with no tile or row.
inline constexpr size_t kPeriod = 4099;

template <class T>
class DeviceArray {
 public:
  // An output: its bytes are undefined.
  explicit DeviceArray(size_t count) : count_(count) {
    aclrtMalloc(reinterpret_cast<void**>(&data_), count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
  }

  // Element i is value_of(i % period). A short period spares a large tensor the slow, instrumented host loop.
  template <class ValueOf>
  DeviceArray(size_t count, ValueOf value_of, size_t period = SIZE_MAX) : DeviceArray(count) {
    size_t done = period < count ? period : count;
    T* values = new T[done];
    for (size_t i = 0; i < done; ++i) values[i] = value_of(i);
    aclrtMemcpy(data_, done * sizeof(T), values, done * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE);
    delete[] values;
    for (; done < count; done *= 2) {
      const size_t bytes = (done < count - done ? done : count - done) * sizeof(T);
      aclrtMemcpy(data_ + done, bytes, data_, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE);
    }
  }

  ~DeviceArray() { aclrtFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  T* data() const { return data_; }
  uint8_t* bytes() const { return reinterpret_cast<uint8_t*>(data_); }

  T at(size_t index) const {
    T value;
    aclrtMemcpy(&value, sizeof value, data_ + index, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
    return value;
  }

  // The program's status: 0 if is_right(index, value) holds for about `samples` elements, evenly spread from the last.
  template <class IsRight>
  int check(IsRight is_right, size_t samples = kPeriod) const {
    aclrtSynchronizeDevice();
    const size_t step = count_ / samples | 1;
    for (size_t index = (count_ - 1) % step; index < count_; index += step) {
      if (is_right(index, at(index))) continue;
      std::fprintf(stderr, "element %zu of the result is wrong\n", index);
      return 1;
    }
    return 0;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

}  // namespace accuracy
