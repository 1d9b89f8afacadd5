// Included twice, with and without MENDED.
namespace pipe_race {
#include "hazard/examples/pipe-race.asc"
}
namespace same_pipe_race {
#include "hazard/examples/same-pipe-race.asc"
}
namespace core_race {
#include "hazard/examples/core-race.asc"
}
namespace stale_cache {
#include "hazard/examples/stale-cache.asc"
}
namespace deadlock {
#include "hazard/examples/deadlock.asc"
}
namespace flag_misuse {
#include "hazard/examples/flag-misuse.asc"
}
namespace queue_misuse {
#include "hazard/examples/queue-misuse.asc"
}
namespace out_of_bounds {
#include "hazard/examples/out-of-bounds.asc"
}
namespace misaligned {
#include "hazard/examples/misaligned.asc"
}
namespace uninitialised {
#include "hazard/examples/uninitialised.asc"
}
namespace operand_overlap {
#include "hazard/examples/operand-overlap.asc"
}
namespace bad_argument {
#include "hazard/examples/bad-argument.asc"
}
namespace assertion {
#include "hazard/examples/assertion.asc"
}
namespace crash {
#include "hazard/examples/crash.asc"
}

const std::map<std::string_view, void (*)(GM_ADDR, GM_ADDR)> kKernels{
    {"pipe-race", pipe_race::example},
    {"same-pipe-race", same_pipe_race::example},
    {"core-race", core_race::example},
    {"stale-cache", stale_cache::example},
    {"deadlock", deadlock::example},
    {"flag-misuse", flag_misuse::example},
    {"queue-misuse", queue_misuse::example},
    {"out-of-bounds", out_of_bounds::example},
    {"misaligned", misaligned::example},
    {"uninitialised", uninitialised::example},
    {"operand-overlap", operand_overlap::example},
    {"bad-argument", bad_argument::example},
    {"assertion", assertion::example},
    {"crash", crash::example},
};
