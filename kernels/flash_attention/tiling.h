#pragma once

#include <cstdint>

// A task is a tile of the queries of one head. It passes over that head's keys and values a tile at a time.
struct FlashAttentionTiling {
  static constexpr int64_t kTileQueries = 128;
  static constexpr int64_t kTileKeys = 64;  // a row of scores is one repeat of a vector instruction
  static constexpr int64_t kMostDepth = 128;

  // The cores of a block hand tiles to one another through the workspace. Each has two slots there, and a slot has
  // scores, then outputs, then weights.
  static constexpr int64_t kSlots = 2;
  static constexpr int64_t kScoresBytes = kTileQueries * kTileKeys * sizeof(float);
  static constexpr int64_t kOutputsBytes = kTileQueries * kMostDepth * sizeof(float);
  static constexpr int64_t kSlotBytes = kScoresBytes + kOutputsBytes + kTileQueries * kTileKeys * sizeof(uint16_t);

  int64_t heads;  // of all batches
  int64_t queries;
  int64_t keys;
  int64_t depth;
  float scale;
};
