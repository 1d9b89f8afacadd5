// A program that links libascsim.so. Its arguments are steps, which it takes in turn.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "acl/acl.h"
#include "ascsim/ascsim.h"

namespace {

constexpr size_t kBytes = size_t{1} << 16;

template <class... Argument>
void launch(const char* kernel, Argument... arguments) {
  static ascsim_module* module = nullptr;
  if (module == nullptr && ascsim_load(R"({"chip": "910b", "source": ")" ASCSIM_KERNELS "\"}", &module) != ASCSIM_OK) {
    std::puts(ascsim_error());
    std::abort();
  }
  const ascsim_launch_options options{1, 0, -1, nullptr, nullptr};
  const std::array<const void*, sizeof...(Argument)> values{&arguments...};
  const std::array sizes{sizeof(Argument)...};  // NOLINT(bugprone-sizeof-expression): a pointer is what is passed
  ascsim_launch(module, kernel, &options, values.data(), sizes.data(), values.size());
  aclrtSynchronizeStream(nullptr);
}

float* ones() {
  constexpr uint32_t kOne = 0x3F800000;
  float* data = nullptr;
  aclrtSetDevice(0);
  aclrtMalloc(&data, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemsetD32(data, kBytes, kOne, kBytes / sizeof(float));
  return data;
}

void twice(uint32_t count, bool waits) { launch("twice", ones(), ones(), count, waits); }

void overrun_through_struct() {
  struct {
    float* addend;
    uint32_t count;
  } const work{ones() + 8, kBytes / sizeof(float)};
  launch("add_last", ones() + 16, work);
}

void use_pinned(bool waits) {
  float* pinned = nullptr;
  const float* data = ones();
  aclrtMallocHost(&pinned, kBytes);
  aclrtMemcpyAsync(pinned, kBytes, data, kBytes, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
  if (waits) aclrtSynchronizeStream(nullptr);
  std::printf("pinned %g\n", pinned[2000]);  // reads pinned memory
}

// The stream fills the first 16 floats. The host uses the rest of their page, also through system calls.
void share_pinned_page(bool reads_early) {
  float* pinned = nullptr;
  const float* data = ones();
  aclrtMallocHost(&pinned, kBytes);
  aclrtMemcpyAsync(pinned, kBytes, data, 16 * sizeof(float), ACL_MEMCPY_DEVICE_TO_HOST, nullptr);
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0 || write(ends[1], pinned + 16, 8) != 8 || read(ends[0], pinned + 20, 8) != 8) std::abort();
#if defined(__x86_64__)
  pinned[16] = 2;
#endif
  if (!reads_early) aclrtSynchronizeStream(nullptr);
  std::printf("shared %g\n", pinned[15]);  // reads a shared page
}

void copy_a_little() {
  const float* data = ones();
  float value = 0;
  aclrtMemcpy(&value, sizeof value, data + 3000, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("values %g %g\n", value, data[3000]);
}

void crash_under_own_handler() {
  std::signal(SIGSEGV, [](int /*signal*/) { _exit(42); });
  twice(8, true);
  std::raise(SIGSEGV);
}

void race_in_fork() {
  if (fork() == 0) {
    twice(8, false);
    _exit(0);
  }
  wait(nullptr);
}

void use_device(int32_t wanted) {
  int32_t device = -1;
  const aclError error = aclrtSetDevice(wanted);
  aclrtGetDevice(&device);
  std::printf("error %d, device %d\n", error, device);
}

struct LaunchAtExit {
  bool is_wanted = false;
  ~LaunchAtExit() {
    if (is_wanted) twice(8, false);
  }
} launch_at_exit;

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> steps{
      {"clean", [] { twice(8, true); }},
      {"race", [] { twice(8, false); }},
      {"wider-race", [] { twice(512, false); }},
      {"race-in-thread", [] { std::thread(twice, 8, false).join(); }},
      {"race-in-fork", race_in_fork},
      {"race-at-exit", [] { launch_at_exit.is_wanted = true; }},
      {"overrun", overrun_through_struct},
      {"trap", [] { launch("misbehave", ones(), 0); }},
      {"endless", [] { launch("misbehave", ones(), 2); }},
      {"unmodelled", [] { aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_INFNAN); }},
      {"dereference", [] { std::printf("value %g\n", ones()[3]); }},  // reads device memory
      {"pinned-early", [] { use_pinned(false); }},
      {"pinned-waited", [] { use_pinned(true); }},
      {"shared-early", [] { share_pinned_page(true); }},
      {"shared-waited", [] { share_pinned_page(false); }},
      {"dereference-after-copy", copy_a_little},
      {"own-handler", crash_under_own_handler},
      {"crash", [] { std::raise(SIGSEGV); }},
      {"device-7", [] { use_device(7); }},
      {"chip", [] { std::puts(aclrtGetSocName()); }},
      {"path", [] { std::puts(std::filesystem::read_symlink("/proc/self/exe").c_str()); }},
      {"status-5", [] { std::exit(5); }},
      {"_exit", [] { _exit(0); }},
      {"quick_exit", [] { std::quick_exit(0); }},
      {"skip", [] { ascsim_configure(R"({"skipped": "too slow"})"); }},
      {"expect", [] { ascsim_configure(R"({"expected": true})"); }}};
  for (const std::string& step : std::vector<std::string>(argv + 1, argv + argc)) steps.at(step)();
}
