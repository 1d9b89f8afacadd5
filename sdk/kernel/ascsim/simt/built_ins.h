// What a SIMT kernel in an `.asc` file has with no include: who each thread is, and the short vector types.
#pragma once

#include "ascsim/simt/threads.h"
#include "ascsim/simt/vectors.h"
