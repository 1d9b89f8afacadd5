// The vendor's CPU mode needs this header for `<<<>>>`. Here every source can launch.
#pragma once

#include "acl/acl.h"
#include "ascsim/rewritten.h"
