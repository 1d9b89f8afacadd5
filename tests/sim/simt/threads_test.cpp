#include <gmock/gmock.h>

#include "ascsim/simt/cooperative_groups.h"
#include "kernel_operator.h"
#include "tests/support/kernel_fixture.h"

namespace ascsim::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

template <auto body>
void keep_result(int64_t* results) {
  results[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = body();
}

// Runs `body` on each thread, and returns what each gave.
template <auto body>
std::vector<int64_t> from_threads(dim3 threads, Schedule schedule = {}) {
  std::vector<int64_t> results(threads.x * threads.y * threads.z, -1);
  KernelFixture npu(Arch::Ascend950, schedule);
  EXPECT_TRUE(npu.run([&] { asc_vf_call<keep_result<body>>(threads, results.data()); }).completed);
  EXPECT_THAT(npu.fault_lines(), IsEmpty());
  return results;
}

template <class Expected>
std::vector<int64_t> for_each_thread(int64_t count, Expected expected) {
  std::vector<int64_t> values(count);
  for (int64_t thread = 0; thread < count; ++thread) values[thread] = expected(thread);
  return values;
}

int64_t packed_position() {
  EXPECT_EQ(Simt::GetThreadIdx<1>(), threadIdx.y);
  EXPECT_EQ(Simt::GetThreadNum<2>(), blockDim.z);
  return threadIdx.z * 100 + threadIdx.y * 10 + threadIdx.x;
}

TEST(Threads, KnowTheirPlaceInThreeDimensions) {
  EXPECT_THAT(from_threads<packed_position>({2, 3, 2}),
              ElementsAre(0, 1, 10, 11, 20, 21, 100, 101, 110, 111, 120, 121));
}

int64_t sum_of_a_tile() {
  const auto tile = cooperative_groups::tiled_partition<4>(cooperative_groups::this_thread_block());
  int64_t sum = threadIdx.x;
  for (uint32_t bits = 2; bits > 0; bits /= 2) sum += tile.shfl_xor(sum, bits);
  return sum * 100 + tile.meta_group_rank();
}

int64_t next_of_the_same_parity() {
  const auto peers =
      cooperative_groups::binary_partition(cooperative_groups::coalesced_threads(), threadIdx.x % 2 == 1);
  EXPECT_EQ(peers.size(), 3);
  EXPECT_EQ(peers.ballot(threadIdx.x >= 2), 0b110);
  EXPECT_EQ(peers.all(threadIdx.x != 1), threadIdx.x % 2 == 0);
  return peers.shfl_down(threadIdx.x, 1);
}

TEST(CooperativeGroups, ExchangeAmongTheirMembersByRank) {
  EXPECT_EQ(from_threads<sum_of_a_tile>(40),
            for_each_thread(40, [](int64_t thread) { return (thread / 4 * 16 + 6) * 100 + thread / 4; }));
  EXPECT_THAT(from_threads<next_of_the_same_parity>(6), ElementsAre(2, 3, 4, 5, 4, 5));
}

int64_t mirrored_through_a_barrier() {
  static std::array<int64_t, 2048> shared;
  declare_launch_bound(2048);
  shared[threadIdx.x] = threadIdx.x * 3;
  asc_syncthreads();
  const int64_t mirrored = shared[blockDim.x - 1 - threadIdx.x];
  Simt::ThreadBarrier();
  shared[threadIdx.x] = -1;
  return mirrored;
}

TEST(Threads, AllArriveBeforeAnyPassesABarrier) {
  for (const auto kind : {Schedule::Kind::Program, Schedule::Kind::Late, Schedule::Kind::Random}) {
    EXPECT_EQ(from_threads<mirrored_through_a_barrier>(2048, {kind}),
              for_each_thread(2048, [](int64_t t) { return (2047 - t) * 3; }));
  }
}

int64_t own() { return threadIdx.x; }
int64_t from_lane_three() { return asc_shfl(own(), 3, 8); }
int64_t from_below() { return Simt::WarpShflUpSync(own(), 2); }
int64_t from_above() { return asc_shfl_down(own(), 5); }
int64_t from_partner() { return asc_shfl_xor(own(), 1); }

TEST(Warp, ShufflesStayWithinTheirGroup) {
  EXPECT_EQ(from_threads<from_lane_three>(64), for_each_thread(64, [](int64_t t) { return t / 8 * 8 + 3; }));
  EXPECT_EQ(from_threads<from_below>(64), for_each_thread(64, [](int64_t t) { return t % 32 < 2 ? t : t - 2; }));
  EXPECT_EQ(from_threads<from_above>(64), for_each_thread(64, [](int64_t t) { return t % 32 > 26 ? t : t + 5; }));
  EXPECT_EQ(from_threads<from_partner>(64), for_each_thread(64, [](int64_t t) { return t ^ 1; }));
}

int64_t warp_sum() { return asc_reduce_add(static_cast<int32_t>(threadIdx.x)); }
int64_t ballot_of_a_branch_then_of_all() {
  int64_t in_branch = 0;
  if (threadIdx.x % 2 == 0) in_branch = asc_ballot(threadIdx.x < 4 ? 1 : 0);
  return in_branch * 1000 + asc_activemask();
}

TEST(Warp, CountsOnlyTheLanesThatTakePart) {
  EXPECT_EQ(from_threads<warp_sum>(35), for_each_thread(35, [](int64_t t) { return t < 32 ? 496 : 32 + 33 + 34; }));
  EXPECT_EQ(from_threads<ballot_of_a_branch_then_of_all>(8),
            for_each_thread(8, [](int64_t t) { return t % 2 == 0 ? 5255 : 255; }));
}

void update_counters(int32_t* counters, half* halves, bfloat16_t* bfloats) {
  asc_atomic_add(&counters[0], 2);
  Simt::AtomicMax(&counters[1], static_cast<int32_t>(blockIdx.x * blockDim.x + threadIdx.x));
  asc_atomic_inc(reinterpret_cast<uint32_t*>(&counters[2]), 9);
  asc_atomic_add(halves, half(0.5));
  Simt::AtomicAdd(bfloats, bfloat16_t(4));
}

TEST(ThreadAtomics, CountEveryThreadOfEveryBlock) {
  KernelFixture npu(Arch::Ascend950);
  auto* counters = npu.input<int32_t>({0, 0, 0});
  auto* halves = npu.input<half>({0});
  auto* bfloats = npu.input<bfloat16_t>({0});
  npu.run([=] { Simt::VF_CALL<update_counters>(Simt::Dim3(100), counters, halves, bfloats); }, 3);
  EXPECT_THAT(std::vector(counters, counters + 3), ElementsAre(600, 299, 0));
  EXPECT_EQ(static_cast<float>(*halves), 150);
  // Each add rounds: with 8 bits, 1024 + 4 is a tie that goes back to 1024.
  EXPECT_EQ(static_cast<float>(*bfloats), 1024);
}

void pass_down_a_chain(int32_t* turn) {
  const auto mine = static_cast<int32_t>((gridDim.x - blockIdx.x) * blockDim.x - 1 - threadIdx.x);
  while (asc_atomic_cas(turn, mine, mine + 1) != mine) {
  }
}

TEST(ThreadAtomics, SpinningThreadsLetTheOthersRun) {
  KernelFixture npu(Arch::Ascend950);
  auto* turn = npu.input<int32_t>({0});
  EXPECT_TRUE(npu.run([=] { asc_vf_call<pass_down_a_chain>(dim3(40), turn); }, 2).completed);
  EXPECT_EQ(*turn, 80);
}

void do_nothing() {}
void skip_the_barrier() {
  if (threadIdx.x != 5) asc_syncthreads();
}

std::vector<std::string> faults_of(const std::function<void()>& kernel, Arch arch = Arch::Ascend950) {
  KernelFixture npu(arch);
  npu.run(kernel);
  return npu.fault_lines();
}

TEST(Threads, ReportWhatTheDeviceRefuses) {
  EXPECT_THAT(faults_of([] { asc_vf_call<do_nothing>(dim3(64, 64)); }), ElementsAre(HasSubstr("1 to 2048 threads")));
  EXPECT_THAT(faults_of([] { asc_vf_call<do_nothing>(dim3(1025)); }),
              ElementsAre(HasSubstr("default launch bound of 1024")));
  EXPECT_THAT(faults_of([] { asc_vf_call<do_nothing>(dim3(1)); }, Arch::A2), ElementsAre(HasSubstr("only on the 950")));
  EXPECT_THAT(faults_of([] { asc_syncthreads(); }), ElementsAre(HasSubstr("only a SIMT thread may call it")));
  EXPECT_THAT(faults_of([] {
                TPipe pipe;
                TBuf<> buffer;
                pipe.InitBuffer(buffer, 217 << 10);
                asc_vf_call<do_nothing>(dim3(1));
              }),
              ElementsAre(HasSubstr("the threads' cache leaves at most 221184")));
}

TEST(Threads, OneThatHasReturnedCountsAsArrivedWithAWarning) {
  EXPECT_THAT(faults_of([] { asc_vf_call<skip_the_barrier>(dim3(8)); }),
              ElementsAre("warning deadlock: thread 0 waits at asc_syncthreads, but thread 5 has returned"));
}

}  // namespace
}  // namespace ascsim::testing
