// What compiling a small kernel is compared with.
#include <gtest/gtest.h>
