// Comes first in each test file of a unit suite. All suites then start alike, and one precompiled header serves them.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iostream>

// The cache is keyed on this text, and only the compiler that made a precompiled header can read it.
static_assert(true, __VERSION__);

// The compile cuts the preprocessed text here.
static_assert(true, "the end of the precompiled prefix");
